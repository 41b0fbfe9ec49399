package dev.assay.engine.duckdb;

import dev.assay.api.batches.FileFormat;
import dev.assay.core.Cancellation;
import dev.assay.core.Folders;
import dev.assay.engine.EngineSettings;
import dev.assay.formats.csv.CsvRecords;
import dev.assay.formats.csv.Dialect;
import dev.assay.formats.input.Cells;
import dev.assay.formats.input.HeaderNames;
import dev.assay.formats.input.InputFile;
import dev.assay.formats.input.Limits;
import dev.assay.formats.input.PartWriter;
import dev.assay.formats.input.Row;
import dev.assay.formats.input.Unreadable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;

/** A user's Parquet file, each value of which becomes text that loses nothing. */
final class ParquetInput implements InputFile {
    /** A quoted name, which is passed over, or a type that Iceberg lacks and whose text is exact. */
    private static final Pattern FOREIGN_TYPE = Pattern.compile(
            "\"(?:[^\"]|\"\")*+\"|(?<![\\w])(TIMESTAMP_NS|TIME_NS|TIME WITH TIME ZONE|INTERVAL|GEOMETRY(?:\\('[^']*'\\))?)(?=[,)\\[]|$)");

    private static final Pattern NOT_THE_FILES_FAULT = Pattern.compile("Out of Memory|IO Error: Could not write");
    private static final ExactText EXACT = new ExactText(text -> text);

    private final EngineSettings settings;
    private final Cancellation cancellation;
    private final ParquetFooter footer;
    private final List<String> names;
    private final long mostBytes;

    /** @param typed whether it is a number, date or time, each of which is also short */
    private record Text(String sql, boolean typed) {}

    ParquetInput(EngineSettings settings, Path file, Cancellation cancellation) throws IOException {
        this.settings = settings;
        this.cancellation = cancellation;
        this.footer = new ParquetFooter(file);
        this.names = HeaderNames.usable(footer.names());
        this.mostBytes = Limits.mostExpanded(Files.size(file));
        if (names.isEmpty()) {
            throw new Unreadable("is empty: it has no columns. Check how it was made.");
        }
        refuseBeyondLimit(Math.max((double) footer.uncompressedBytes(), (double) footer.rows() * names.size()));
    }

    @Override
    public FileFormat format() {
        return FileFormat.PARQUET;
    }

    @Override
    public List<String> read(PartWriter rows) throws IOException {
        Path folder = Files.createTempDirectory(Folders.create(settings.scratch()), "parquet-");
        try {
            // Under its own name, DuckDB would take the file's path for a pattern.
            Path input = folder.resolve("input.parquet");
            Path text = folder.resolve("text.csv");
            footer.expose(input);
            convert(input, text);
            rows.layOutTyped(names, names.size());
            try (InputStream in = Files.newInputStream(text)) {
                CsvRecords records = new CsvRecords(in, Dialect.standard(Cells.DELIMITER));
                Row row = out -> records.writeCells(out, records.width());
                while (records.next()) {
                    if (records.brokenQuote().isPresent()) {
                        throw Limits.recordTooLong();
                    }
                    rows.write(row);
                }
            }
        } finally {
            Folders.deleteTree(folder);
        }
        if (rows.rows() != footer.rows()) {
            throw ParquetFooter.damaged(new IOException("It has other rows than its footer says"));
        }
        return footer.hasNestedInstantsInNanoseconds()
                ? List.of("Parquet", "instants within objects and arrays are read to the microsecond")
                : List.of("Parquet");
    }

    /** Those of the columns that have a map, by name. */
    Map<String, Type> nestedTypes() throws IOException {
        try (Session session = Session.open(settings, cancellation)) {
            Path input = session.newFolder().resolve("input.parquet");
            footer.expose(input);
            List<String> types = duckTypes(session, input);
            return IntStream.range(0, names.size())
                    .filter(column -> types.get(column).contains("MAP("))
                    .boxed()
                    .collect(Collectors.toMap(names::get, column -> typeOf(column, types.get(column))));
        }
    }

    private String scan(Path input) {
        return "%s t(%s)"
                .formatted(
                        ParquetSql.read(input),
                        Sql.join(IntStream.range(0, names.size()).boxed().toList(), i -> "c" + i));
    }

    private List<String> duckTypes(Session session, Path input) {
        return session.list("DESCRIBE FROM " + scan(input), row -> row.getString(2));
    }

    private void convert(Path input, Path output) {
        List<Integer> columns = IntStream.range(0, names.size()).boxed().toList();
        String scan = scan(input);
        try (Session session = Session.open(settings, cancellation)) {
            List<String> types = duckTypes(session, input);
            List<Text> texts = columns.stream().map(i -> text(i, types.get(i))).toList();
            // A dictionary lets a small file repeat a long text without end.
            String length = texts.stream()
                    .filter(text -> !text.typed())
                    .map(text -> " + coalesce(strlen(" + text.sql() + "), 0)")
                    .collect(Collectors.joining());
            refuseBeyondLimit((double) session.count("SELECT coalesce(sum(0" + length + "), 0)::BIGINT FROM " + scan));
            session.run("COPY (SELECT %s, '%s' FROM %s) TO %s (FORMAT csv, HEADER false, FORCE_QUOTE *)"
                    .formatted(
                            Sql.join(texts, Text::sql),
                            texts.stream().map(text -> text.typed() ? "1" : "0").collect(Collectors.joining()),
                            scan,
                            Sql.text(output.toString())));
        } catch (Session.Failure e) {
            throw NOT_THE_FILES_FAULT.matcher(e.engineMessage()).find() ? e : footer.unreadable(e);
        }
    }

    private Text text(int column, String duckType) {
        String value = "c" + column;
        if (duckType.equals("VARIANT")) {
            return new Text("CAST(CAST(" + value + " AS JSON) AS VARCHAR)", false);
        }
        if (footer.isInstantInNanoseconds(column) || duckType.equals("TIMESTAMP WITH TIME ZONE")) {
            String utc = footer.isInstantInNanoseconds(column) ? value : "make_timestamp(epoch_us(" + value + "))";
            return new Text("CAST(%s AS VARCHAR) || 'Z'".formatted(utc), true);
        }
        Type type = typeOf(column, duckType);
        String cast = "CAST(" + value + " AS " + DuckTypes.of(type) + ")";
        boolean untyped = type.isNestedType()
                || Set.of(Type.TypeID.STRING, Type.TypeID.BINARY, Type.TypeID.BOOLEAN)
                        .contains(type.typeId());
        return new Text(EXACT.of(cast, type), !untyped || duckType.startsWith("TIME"));
    }

    private Type typeOf(int column, String duckType) {
        String plainType = FOREIGN_TYPE
                .matcher(duckType)
                .replaceAll(found -> found.group(1) == null ? Matcher.quoteReplacement(found.group()) : "VARCHAR");
        try {
            return DuckTypes.field("c" + column, plainType, 0).type();
        } catch (DuckTypes.NoTwinException e) {
            throw new Unreadable(
                    "has the column " + names.get(column) + " of the type " + duckType
                            + ", which Assay does not read. Export it as text.",
                    e);
        }
    }

    private void refuseBeyondLimit(double bytes) {
        if (bytes > mostBytes) {
            throw Limits.expandsTooFar("Load the table as CSV.");
        }
    }
}
