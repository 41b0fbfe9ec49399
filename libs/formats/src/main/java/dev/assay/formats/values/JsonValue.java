package dev.assay.formats.values;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** JSON with every scalar as it was typed: a tree of numbers would round them. */
public sealed interface JsonValue {
    JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(100).build())
            .build();

    /** Python writes NaN and Infinity bare. */
    JsonFactory WITH_NAN =
            FACTORY.rebuild().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

    /** This value's own JSON text. */
    String source();

    record Null(String source) implements JsonValue {}

    record Atom(String source, String text) implements JsonValue {}

    record Items(String source, List<JsonValue> items) implements JsonValue {}

    record Members(String source, Map<String, JsonValue> byName) implements JsonValue {}

    static Optional<JsonValue> parse(String json) {
        return parse(FACTORY, json);
    }

    static Optional<JsonValue> parse(JsonFactory factory, String json) {
        try (JsonParser parser = factory.createParser(json)) {
            if (parser.nextToken() == null) {
                return Optional.empty();
            }
            JsonValue value = read(parser, json);
            return parser.nextToken() == null ? Optional.of(value) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static JsonValue read(JsonParser parser, String json) throws IOException {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_ARRAY) {
            List<JsonValue> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(parser, json));
            }
            return new Items(since(start, parser, json), items);
        }
        if (token == JsonToken.START_OBJECT) {
            Map<String, JsonValue> members = new LinkedHashMap<>();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                String name = parser.currentName();
                parser.nextToken();
                members.put(name, read(parser, json));
            }
            return new Members(since(start, parser, json), members);
        }
        String text = parser.getText();
        if (token == JsonToken.VALUE_NULL) {
            return new Null(text);
        }
        return new Atom(token == JsonToken.VALUE_STRING ? since(start, parser, json) : text, text);
    }

    private static String since(int start, JsonParser parser, String json) {
        return json.substring(start, (int) parser.currentLocation().getCharOffset());
    }
}
