package dev.assay.contracts.read;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Json;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A contract's file and the values of its variables, which travel as one text: the values are a last line. The file
 * is not edited, so its lines keep their numbers and no value can break its syntax.
 *
 * @param variables empty if there is no such line
 */
record Submitted(String file, Optional<Map<String, String>> variables) {
    private static final String MARK = "\n# assay-variables: ";

    static Submitted of(String text) {
        int mark = text.lastIndexOf(MARK);
        if (mark < 0 || text.indexOf('\n', mark + 1) >= 0) {
            return new Submitted(text, Optional.empty());
        }
        try {
            Map<String, String> values = new TreeMap<>();
            for (Map.Entry<String, JsonNode> value :
                    Json.MAPPER.readTree(text.substring(mark + MARK.length())).properties()) {
                values.put(value.getKey(), value.getValue().asText());
            }
            return new Submitted(text.substring(0, mark), Optional.of(values));
        } catch (JsonProcessingException justAComment) {
            return new Submitted(text, Optional.empty());
        }
    }

    Map<String, String> values() {
        return variables.orElse(Map.of());
    }

    String with(Map<String, String> values) {
        return file + MARK + Json.write(new TreeMap<>(values));
    }
}
