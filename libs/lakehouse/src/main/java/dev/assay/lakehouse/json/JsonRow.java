package dev.assay.lakehouse.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.assay.core.ColumnNames;
import dev.assay.lakehouse.input.Cells;
import dev.assay.lakehouse.input.HeaderNames;
import dev.assay.lakehouse.input.Limits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns JSON objects into cells: a column for each key, numbers as typed, and objects and arrays as their JSON. */
final class JsonRow {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING + 1)
                    .build())
            .build();

    private final Set<String> anyJsonKeys;
    private final Cells cells = new Cells();
    private final List<String> columns = new ArrayList<>();
    private final Map<String, Integer> byMatchKey = new HashMap<>();
    private final Map<String, Integer> bySpelling = new HashMap<>();
    private final boolean[] holdsAnyJson = new boolean[Limits.COLUMNS];
    private final long[] lastSetBy = new long[Limits.COLUMNS];
    private long record;

    /** @param anyJsonKeys the match keys of the columns that take any JSON value */
    JsonRow(Set<String> anyJsonKeys) {
        this.anyJsonKeys = anyJsonKeys;
    }

    Cells cells() {
        return cells;
    }

    /** Those of the well-formed records so far. */
    List<String> columns() {
        return columns;
    }

    /** False if the record is malformed. */
    boolean read(JsonRecords source) throws IOException {
        int known = columns.size();
        cells.clear(known);
        record++;
        if (source.isText() && parse(source)) {
            return true;
        }
        cells.clear(columns.size());
        if (columns.size() > known) {
            columns.subList(known, columns.size()).clear();
            byMatchKey.values().removeIf(column -> column >= known);
            bySpelling.values().removeIf(column -> column >= known);
        }
        return false;
    }

    private boolean parse(JsonRecords source) throws IOException {
        try (JsonParser parser = JSON.createParser(source.bytes(), source.offset(), source.length())) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                int column = column(key);
                if (column < 0 || lastSetBy[column] == record || !readValue(parser, source, column)) {
                    return false;
                }
                lastSetBy[column] = record;
            }
            return parser.nextToken() == null;
        } catch (JsonProcessingException e) {
            return false;
        }
    }

    private boolean readValue(JsonParser parser, JsonRecords source, int column) throws IOException {
        JsonToken token = parser.nextToken();
        if (token == JsonToken.VALUE_NULL) {
            return true;
        }
        // Where any JSON may stand, the text "1" differs from the number by its quotes alone.
        if (token.isStructStart()
                || (holdsAnyJson[column] && token == JsonToken.VALUE_STRING && !isEmbedded(parser.getText()))) {
            int from = (int) parser.currentTokenLocation().getByteOffset();
            parser.skipChildren();
            int to = (int) parser.currentLocation().getByteOffset();
            cells.set(column, Cells.Kind.TEXT, source.bytes(), source.offset() + from, source.offset() + to);
            return true;
        }
        Cells.Kind kind = token.isNumeric() ? Cells.Kind.TYPED : Cells.Kind.TEXT;
        if (cells.setAscii(column, kind, parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength())) {
            return true;
        }
        String text = parser.getText();
        cells.set(column, kind, text);
        // An escape can spell half of a surrogate pair, which no UTF-8 holds.
        return StandardCharsets.UTF_8.newEncoder().canEncode(text);
    }

    private static boolean isEmbedded(String text) {
        return text.startsWith("{") || text.startsWith("[");
    }

    /** Negative for a key beyond the limit on columns. */
    private int column(String key) {
        Integer known = bySpelling.get(key);
        if (known != null) {
            return known;
        }
        String name = HeaderNames.usable(key, 0);
        String matchKey = ColumnNames.matchKey(name);
        int column = byMatchKey.getOrDefault(matchKey, columns.size());
        if (column == Limits.COLUMNS) {
            return -1;
        }
        if (column == columns.size()) {
            columns.add(name);
            byMatchKey.put(matchKey, column);
            holdsAnyJson[column] = anyJsonKeys.contains(matchKey);
        }
        bySpelling.put(key, column);
        return column;
    }
}
