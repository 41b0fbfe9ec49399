package dev.assay.lakehouse.json;

import dev.assay.api.batches.FileFormat;
import dev.assay.lakehouse.input.InputFile;
import dev.assay.lakehouse.input.PartWriter;
import dev.assay.lakehouse.input.TextFile;
import dev.assay.lakehouse.json.JsonRecords.Layout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** JSON Lines, an array of objects, or objects one after another. It is read once, and its columns found on the way. */
public final class JsonFile implements InputFile {
    private static final Pattern START = Pattern.compile("\\s*(\\{\\s*(\"[^\"]*\"\\s*:|})|\\[\\s*([\\[{]|]\\s*$))");
    private static final Pattern OBJECT_A_LINE =
            Pattern.compile("\\s*\\{[^\\r\\n]*(}\\h*\\R|\\R\\{[^\\r\\n]*}\\h*(\\R|$))");
    private static final int SAMPLED_RECORDS = 1000;

    private final TextFile text;
    private final Layout layout;
    private final Set<String> anyJsonKeys;

    /**
     * @param namedAsLines whatever it holds, each line is then a row
     * @param anyJsonKeys the match keys of the columns that take any JSON value
     */
    public JsonFile(TextFile text, boolean namedAsLines, Set<String> anyJsonKeys) {
        String head = text.head();
        Layout lines = head.contains("\r") && !head.contains("\n") ? Layout.CR_LINES : Layout.LINES;
        this.text = text;
        this.layout = namedAsLines || OBJECT_A_LINE.matcher(head).lookingAt() ? lines : Layout.VALUES;
        this.anyJsonKeys = anyJsonKeys;
    }

    public static boolean begins(String text) {
        return START.matcher(text).lookingAt();
    }

    @Override
    public FileFormat format() {
        return FileFormat.JSON;
    }

    @Override
    public List<String> read(PartWriter rows) throws IOException {
        try {
            return readRecords(rows);
        } catch (CharacterCodingException e) {
            throw text.wrongEncoding("row " + (rows.rows() + 1), e);
        }
    }

    private List<String> readRecords(PartWriter rows) throws IOException {
        JsonRow row = new JsonRow(anyJsonKeys);
        findFirstColumns(row);
        row.cells().layOut(rows, row.columns());
        long garbled = 0;
        try (InputStream in = text.open()) {
            JsonRecords records = new JsonRecords(in, layout);
            while (records.next()) {
                boolean wellFormed = row.read(records);
                row.cells().layOut(rows, row.columns());
                if (wellFormed) {
                    rows.write(row.cells());
                } else {
                    rows.writeMalformed(records.raw());
                    garbled += records.isText() ? 0 : 1;
                }
            }
            List<String> notes = new ArrayList<>(text.notes());
            notes.add(0, layout == Layout.VALUES ? "JSON" : "JSON Lines");
            if (records.blankLines() > 0) {
                notes.add("blank lines skipped: " + records.blankLines());
            }
            if (garbled > 0) {
                notes.add("records that are not UTF-8: " + garbled + "; the dataset's `encoding` can name another");
            }
            return notes;
        }
    }

    private void findFirstColumns(JsonRow row) throws IOException {
        try (InputStream in = text.open()) {
            JsonRecords records = new JsonRecords(in, layout);
            for (int i = 0; i < SAMPLED_RECORDS && records.next(); i++) {
                row.read(records);
            }
        }
    }
}
