package dev.assay.sql.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Maps DuckDB's JSON to records. It takes each field out of the JSON as it maps it, and a node that has anything left
 * over becomes {@link Unknown}. So nothing is skipped, even if a later DuckDB adds a field.
 */
final class TreeReader {
    private static final Map<Class<?>, List<Class<?>>> RECORDS = new ConcurrentHashMap<>();

    /** The JSON does not fit the record. The message is the path of the field. */
    private static final class Misfit extends RuntimeException {
        Misfit(String path) {
            super(path);
        }
    }

    private TreeReader() {}

    static Query query(JsonNode json) {
        return (Query) node(json, Query.class);
    }

    private static Object node(JsonNode json, Class<?> family) {
        String kind = json.path(family == Expression.class ? "class" : "type").asText();
        Label label = label(json);
        try {
            for (Class<?> type :
                    RECORDS.computeIfAbsent(family, any -> records(family).toList())) {
                if (Layout.of(type).kind().equals(kind)) {
                    return record(json, type);
                }
            }
            return new Unknown(label, kind);
        } catch (Misfit e) {
            return new Unknown(label, kind + " with this " + e.getMessage());
        }
    }

    private static Stream<Class<?>> records(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses())
                        .filter(each -> each != Unknown.class)
                        .flatMap(TreeReader::records)
                : Stream.of(type);
    }

    private static Object record(JsonNode json, Class<?> type) {
        Layout layout = Layout.of(type);
        for (Layout.Fixed fixed : layout.fixed()) {
            require(take(json, fixed.path()).asText().equals(fixed.value()), fixed.path());
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (Layout.Slot slot : layout.slots()) {
            Type held = slot.accessor().getGenericReturnType();
            if (held == Label.class) {
                values.add(label(json));
                require(
                        take(json, "alias").isTextual()
                                && !take(json, "query_location").isContainerNode(),
                        "alias");
            } else if (slot.path().equals(Layout.Field.NONE)) {
                values.add(null);
            } else {
                JsonNode field = take(json, slot.path());
                boolean absent = field.isNull() && held instanceof Class<?> one && Node.class.isAssignableFrom(one);
                values.add(absent ? null : value(field, held, slot.path()));
            }
        }
        json.forEachEntry((name, rest) -> require(isBlank(rest), name));
        return layout.create(values);
    }

    private static Object value(JsonNode json, Type held, String path) {
        if (held instanceof ParameterizedType list) {
            require(json.isArray(), path);
            List<Object> items = new ArrayList<>();
            for (JsonNode item : json) {
                items.add(value(item, list.getActualTypeArguments()[0], path));
            }
            return List.copyOf(items);
        }
        Class<?> type = (Class<?>) held;
        if (type == Verbatim.class) {
            require(json.findValue("class") == null, path);
            return new Verbatim(json);
        }
        if (type.isInterface() || type.isRecord()) {
            require(json.isObject(), path);
            return type.isRecord() ? record(json, type) : node(json, type);
        }
        require(json.isValueNode(), path);
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .filter(each -> each.toString().equals(json.asText()))
                    .findFirst()
                    .orElseThrow(() -> new Misfit(path));
        }
        if (type == String.class || type == CteName.class) {
            return type == String.class ? json.asText() : new CteName(json.asText());
        }
        require(type == boolean.class ? json.isBoolean() : json.isInt(), path);
        return type == boolean.class ? json.asBoolean() : (Object) json.asInt();
    }

    private static Label label(JsonNode json) {
        JsonNode location = json.path("query_location");
        return new Label(json.path("alias").asText(), location.isInt() ? location.asInt() : -1);
    }

    private static JsonNode take(JsonNode json, String path) {
        int slash = path.indexOf('/');
        if (slash > 0) {
            return take(json.path(path.substring(0, slash)), path.substring(slash + 1));
        }
        JsonNode field = json.path(path);
        if (json instanceof ObjectNode object) {
            object.remove(path);
        }
        return field;
    }

    private static boolean isBlank(JsonNode json) {
        return json.isNull() || (json.isContainerNode() && json.valueStream().allMatch(TreeReader::isBlank));
    }

    private static void require(boolean fits, String path) {
        if (!fits) {
            throw new Misfit(path);
        }
    }
}
