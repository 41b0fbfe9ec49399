package dev.assay.engine.duckdb;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.engine.EngineSettings;
import dev.assay.tables.ChangedRows;
import dev.assay.tables.PlannedFiles;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** A table's rows in a scratch file, as PostgreSQL's {@code COPY ... (FORMAT csv)} reads them. Closing deletes it. */
public record CopyFile(Path path) implements AutoCloseable {
    private static final String NUL_IN = "NUL in field ";
    private static final Pattern NUL_ERROR = Pattern.compile("Invalid Input Error: " + NUL_IN + "([0-9]+)");

    /** The rows that a table lost and gained. */
    public record Difference(CopyFile removed, long removedRows, CopyFile added) implements AutoCloseable {
        @Override
        public void close() {
            removed.close();
            added.close();
        }
    }

    public static CopyFile of(PlannedFiles table, EngineSettings settings, Cancellation cancellation) {
        try (Session session = Session.open(settings, cancellation)) {
            return of(session, ParquetSql.scan(session, table), table.schema(), settings);
        }
    }

    /** Empty if it has more rows than that. */
    public static Optional<Difference> of(
            ChangedRows changes, long mostRows, EngineSettings settings, Cancellation cancellation) {
        Schema schema = changes.schema();
        try (Session session = Session.open(settings, cancellation).unordered().findingPositions()) {
            session.run("CREATE TABLE net AS FROM %s LIMIT %s"
                    .formatted(ChangeSql.net(ChangeSql.signed(session, changes), schema), mostRows + 1));
            String count = "SELECT coalesce(sum(abs(%1$s)), 0) FROM net".formatted(ChangeSql.TIMES);
            if (session.count(count) > mostRows) {
                return Optional.empty();
            }
            long removedRows = session.count(count + " WHERE " + ChangeSql.TIMES + " < 0");
            CopyFile removed = of(session, ChangeSql.spelledOut("net", -1), schema, settings);
            try {
                return Optional.of(new Difference(
                        removed, removedRows, of(session, ChangeSql.spelledOut("net", 1), schema, settings)));
            } catch (RuntimeException e) {
                removed.close();
                throw e;
            }
        }
    }

    private static CopyFile of(Session session, String rows, Schema schema, EngineSettings settings) {
        CopyFile file = new CopyFile(settings.scratch().resolve("copy-" + UUID.randomUUID() + ".csv"));
        try {
            // With every value in quotes, NULL alone is an empty cell, and no line can be PostgreSQL's end mark.
            session.run("COPY (SELECT %s FROM %s) TO %s (FORMAT csv, HEADER false, FORCE_QUOTE *)"
                    .formatted(Sql.join(schema.columns(), CopyFile::cell), rows, Sql.text(file.path.toString())));
            return file;
        } catch (RuntimeException e) {
            file.close();
            Matcher nul = NUL_ERROR.matcher(e instanceof Session.Failure failure ? failure.engineMessage() : "");
            if (!nul.lookingAt()) {
                throw e;
            }
            throw new AssayException(
                    ErrorCode.SERVING_FAILED,
                    "The column " + schema.findColumnName(Integer.parseInt(nul.group(1)))
                            + " holds a NUL character, which PostgreSQL cannot store. Take it out in the model, with"
                            + " replace(..., chr(0), ''), or set `serve: false`.",
                    e);
        }
    }

    private static String cell(NestedField column) {
        ExactText text = new ExactText(string -> "CASE WHEN contains(%s, chr(0)) THEN error('%s') ELSE %s END"
                .formatted(string, NUL_IN + column.fieldId(), string));
        return text.of(Sql.name(column.name()), column.type()) + " AS assay_cell" + column.fieldId();
    }

    @Override
    public void close() {
        Folders.deleteTree(path);
    }
}
