package dev.assay.lakehouse.csv;

import dev.assay.contracts.model.ReadSettings;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.lakehouse.engine.TextPart;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.ZipException;

/** A user's CSV file. Reading it decides what every row and cell is, so that an engine has nothing left to guess. */
public final class CsvFile {
    private final String name;
    private final TextFile text;
    private final CsvHeader header;

    /** @param notes what was detected or skipped */
    public record Summary(long rows, List<String> notes) {}

    private CsvFile(String name, TextFile text, CsvHeader header) {
        this.name = name;
        this.text = text;
        this.header = header;
    }

    /** @param knownColumns the match keys of the contract's columns, by which the header is recognised */
    public static CsvFile open(Path path, String name, ReadSettings settings, Set<String> knownColumns) {
        try {
            TextFile text = TextFile.sniff(path, name, settings.encoding());
            try {
                return new CsvFile(name, text, CsvHeader.find(text, name, settings.delimiter(), knownColumns));
            } catch (CharacterCodingException e) {
                throw wrongEncoding(name, text, "its header", e);
            }
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    public String name() {
        return name;
    }

    public List<String> columns() {
        return header.names();
    }

    /** Hands the rows over in parts of bounded size, each in a file under {@code scratch} that is then deleted. */
    public Summary read(long firstRow, Path scratch, Consumer<TextPart> consumer) {
        int width = columns().size();
        long rows = 0;
        long blanks = 0;
        try (InputStream in = text.open();
                PartWriter parts = new PartWriter(scratch, header.delimiter(), width, consumer)) {
            CsvRecords records = new CsvRecords(in, header.delimiter());
            for (int skipped = 0; skipped <= header.recordsAbove(); skipped++) {
                records.next(CsvRecords.ANY_WIDTH);
            }
            while (records.next(width)) {
                // In a single column, spaces are a value; only an empty line is no row.
                if (!records.isMalformed() && records.isBlank() && (width > 1 || records.length() == 0)) {
                    blanks++;
                } else {
                    parts.write(firstRow + rows++, records);
                }
            }
            parts.finish();
        } catch (CharacterCodingException e) {
            throw wrongEncoding(name, text, "row " + (rows + 1), e);
        } catch (IOException e) {
            throw unreadable(name, e);
        }
        return new Summary(rows, notes(blanks));
    }

    private List<String> notes(long blanks) {
        List<String> notes = new ArrayList<>(text.notes());
        if (header.delimiter() != ',') {
            notes.add("delimiter " + (header.delimiter() == '\t' ? "tab" : header.delimiter()));
        }
        if (header.titleLines() > 0) {
            notes.add("lines skipped above the header: " + header.titleLines());
        }
        if (blanks > 0) {
            notes.add("blank lines skipped: " + blanks);
        }
        return notes;
    }

    private static AssayException wrongEncoding(String name, TextFile text, String where, IOException cause) {
        return new AssayException(
                ErrorCode.FILE_UNREADABLE,
                name + " is not valid " + text.charset().name() + " at or after " + where
                        + ". Save it as UTF-8, or set the dataset's `encoding`, such as windows-1252.",
                cause);
    }

    private static RuntimeException unreadable(String name, IOException cause) {
        if (cause instanceof EOFException || cause instanceof ZipException) {
            return new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    name + " is a gzip file that is cut off or damaged. Fetch it again.",
                    cause);
        }
        if (cause instanceof CsvRecords.LineTooLongException) {
            return new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    name + " has a line longer than " + (CsvRecords.MAX_RECORD_BYTES >> 20)
                            + " MiB, which is the limit. Check that it is a table, with a line for each row.",
                    cause);
        }
        return new UncheckedIOException(cause);
    }
}
