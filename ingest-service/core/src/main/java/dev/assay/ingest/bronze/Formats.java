package dev.assay.ingest.bronze;

import dev.assay.api.batches.Feed;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.ReadSettings;
import dev.assay.core.Cancellation;
import dev.assay.engine.Engine;
import dev.assay.formats.csv.CsvFile;
import dev.assay.formats.input.FileBytes;
import dev.assay.formats.input.InputFile;
import dev.assay.formats.input.TextFile;
import dev.assay.formats.input.Unreadable;
import dev.assay.formats.json.JsonFile;
import dev.assay.formats.values.SourceColumns;
import dev.assay.formats.xlsx.XlsxFile;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** Chooses a file's reader by its content. Only JSON Lines goes by name, since its first line may be anything. */
final class Formats {
    private static final Pattern LINES_NAME = Pattern.compile("(?is).*\\.(jsonl|ndjson)(\\.gz)?");
    private static final Pattern MARKUP =
            Pattern.compile("(?i)\\s*<(\\?xml|!doctype|!--|(html|head|body|table)[\\s>])");
    private static final Pattern PARQUET = Pattern.compile("PAR[1E][\\x00-\\x08\\x0e-\\x1f]");
    private static final String SAVE_AS_TABLE = "Save the table as CSV, JSON, Parquet or .xlsx.";
    private static final String UNPACK = "Unpack it, or compress it with gzip.";

    /** @param start a pattern for the first bytes */
    private record NoTable(String start, String what, String wayOut) {}

    private static final List<NoTable> NO_TABLES = List.of(
            new NoTable("%PDF-", "a PDF document, not a table", SAVE_AS_TABLE),
            new NoTable(
                    "\\x89PNG|\\xff\\xd8\\xff|GIF8[79]a|RIFF....WEBP|II\\*\\x00|MM\\x00\\*",
                    "an image, not a table",
                    SAVE_AS_TABLE),
            new NoTable(
                    "\\xd0\\xcf\\x11\\xe0",
                    "an old .xls workbook, or an Office file with a password",
                    "Save it as .xlsx without one, or as CSV."),
            new NoTable(
                    "PK\\x03\\x04|PK\\x05\\x06|" + PARQUET.pattern(),
                    "a compressed workbook, Parquet file or archive",
                    "Unpack it."),
            new NoTable(
                    "BZh[1-9]1AY|\\xfd7zXZ|\\x28\\xb5\\x2f\\xfd|7z\\xbc\\xaf|Rar!\\x1a|\\x1f\\x8b|.{257}ustar[\\x00 ][0 ]",
                    "an archive, or compressed in a way that Assay does not read",
                    UNPACK),
            new NoTable("SQLite format 3\\x00|Obj\\x01|ARROW1\\x00", "a SQLite, Avro or Arrow file", SAVE_AS_TABLE));

    private final Engine engine;
    private final Dataset dataset;
    private final Feed feed;
    private final Cancellation cancellation;

    Formats(Engine engine, Dataset dataset, Feed feed, Cancellation cancellation) {
        this.engine = engine;
        this.dataset = dataset;
        this.feed = feed;
        this.cancellation = cancellation;
    }

    InputFile open(BronzeTables.Original file) throws IOException {
        FileBytes bytes = FileBytes.of(file.path());
        ReadSettings settings = file.settings().orElse(dataset.read());
        boolean namedAsLines = LINES_NAME.matcher(file.name()).matches();
        if (namedAsLines && feed.carriesEvents()) {
            return json(new TextFile(bytes, settings.encoding()), true);
        }
        if (!bytes.gzipped() && bytes.head().startsWith("PK\3\4")) {
            return new XlsxFile(file.path(), settings, SourceColumns.keys(dataset));
        }
        if (!bytes.gzipped() && PARQUET.matcher(bytes.head()).lookingAt()) {
            return engine.openParquet(file.path(), cancellation);
        }
        refuseIfNoTable(bytes.head());
        return text(new TextFile(bytes, settings.encoding()), settings, namedAsLines);
    }

    private InputFile text(TextFile text, ReadSettings settings, boolean namedAsLines) throws IOException {
        if (text.isEmpty()) {
            throw new Unreadable("is empty: it has no header and no rows. Check how it was made or sent.");
        }
        String first = text.head().lines().findFirst().orElse("");
        if (first.indexOf('\0') >= 0) {
            throw new Unreadable(
                    "has zero bytes in line 1: it is not text, or is UTF-16 or UTF-32 with no byte-order mark."
                            + " Save it as UTF-8, or set the dataset's `encoding`, such as UTF-16LE.");
        }
        if (JsonFile.begins(text.head())) {
            return json(text, namedAsLines && !text.head().stripLeading().startsWith("["));
        }
        if (MARKUP.matcher(text.head()).lookingAt()) {
            throw new Unreadable("is a web page or XML, not a table. Check how it was downloaded.");
        }
        if (namedAsLines) {
            return json(text, true);
        }
        if (first.chars().anyMatch(c -> c < '\t')) {
            throw new Unreadable("is not text, nor of any format that Assay reads. " + SAVE_AS_TABLE);
        }
        return CsvFile.open(text, settings, SourceColumns.keys(dataset));
    }

    private JsonFile json(TextFile text, boolean lines) {
        return new JsonFile(
                text,
                lines,
                feed.carriesEvents(),
                SourceColumns.keys(dataset, column -> column.type() == ColumnType.Scalar.JSON));
    }

    private static void refuseIfNoTable(String head) {
        for (NoTable kind : NO_TABLES) {
            if (Pattern.compile(kind.start(), Pattern.DOTALL).matcher(head).lookingAt()) {
                throw new Unreadable("is " + kind.what() + ". " + kind.wayOut());
            }
        }
    }
}
