package dev.assay.sql.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the JSON from which {@code json_deserialize_sql} prints a query. Locations are left out. */
public final class TreeWriter {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private TreeWriter() {}

    public static String write(Query query) {
        ObjectNode root = JSON.objectNode().put("error", false);
        root.putArray("statements").addObject().set("node", value(query));
        return root.toString();
    }

    private static JsonNode value(@Nullable Object value) {
        if (value instanceof Unknown unknown) {
            throw new IllegalArgumentException("An unknown node cannot be written: " + unknown.kind());
        } else if (value instanceof Verbatim verbatim) {
            return verbatim.json();
        } else if (value instanceof List<?> items) {
            ArrayNode array = JSON.arrayNode();
            items.forEach(item -> array.add(value(item)));
            return array;
        } else if (value instanceof Record) {
            return record(value);
        } else if (value instanceof Boolean flag) {
            return JSON.booleanNode(flag);
        } else if (value instanceof Integer number) {
            return JSON.numberNode(number);
        }
        return value == null ? JSON.nullNode() : JSON.textNode(value.toString());
    }

    private static ObjectNode record(Object record) {
        Layout layout = Layout.of(record.getClass());
        ObjectNode json = JSON.objectNode();
        layout.fixed().forEach(fixed -> put(json, fixed.path(), JSON.textNode(fixed.value())));
        List<@Nullable Object> values = layout.values(record);
        for (int i = 0; i < values.size(); i++) {
            String path = layout.slots().get(i).path();
            if (values.get(i) instanceof Label label) {
                json.put("alias", label.alias());
            } else if (!path.equals(Layout.Field.NONE)) {
                put(json, path, value(values.get(i)));
            }
        }
        return json;
    }

    private static void put(ObjectNode json, String path, JsonNode value) {
        int slash = path.indexOf('/');
        if (slash > 0) {
            put(json.withObjectProperty(path.substring(0, slash)), path.substring(slash + 1), value);
        } else if (!value.isMissingNode()) {
            json.set(path, value);
        }
    }
}
