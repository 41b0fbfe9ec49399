package dev.assay.formats.values;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Literals;
import dev.assay.core.ColumnNames;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Reads a cell of JSON as an object, array or map. It gives {@code {"value": ..., "mistyped": [...], "faults": [...]}}:
 * the declared parts, each scalar as canonical text; the {@link Paths} of the parts that are not of their type; and for
 * each of those the offset of its first {@link Fault}.
 */
final class NestedReader implements ValueReader {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final JsonValue ABSENT = new JsonValue.Null("null");

    private final Column root;
    private final IdentityHashMap<Column, ValueReader> scalarReaders = new IdentityHashMap<>();

    NestedReader(Column root, int arrivalYear) {
        this.root = root;
        root.withParts().filter(part -> part.parts().isEmpty()).forEach(part -> {
            ValueReader reader = ValueReader.of(part, arrivalYear);
            Spellings spellings = Spellings.of(part);
            scalarReaders.put(part, text -> reader.judge(spellings.respelt(text).orElse(text)));
        });
    }

    @Override
    public Outcome judge(String text) {
        return Outcome.of(JsonValue.parse(JsonValue.WITH_NAN, text).map(json -> {
            Map<String, Fault> mistyped = new LinkedHashMap<>();
            ObjectNode result = NODES.objectNode();
            result.set("value", convert(root, root.name(), json, mistyped));
            mistyped.keySet().forEach(result.putArray("mistyped")::add);
            mistyped.values().stream().map(Fault::offset).forEach(result.putArray("faults")::add);
            return result.toString();
        }));
    }

    private JsonNode convert(Column column, String path, JsonValue json, Map<String, Fault> mistyped) {
        ValueReader scalar = scalarReaders.get(column);
        if (scalar != null) {
            return scalar(column, scalar, path, json, mistyped);
        }
        if (column.type() instanceof ColumnType.Struct struct && json instanceof JsonValue.Members members) {
            ObjectNode object = NODES.objectNode();
            for (Column field : struct.fields()) {
                object.set(field.name(), convert(field, Paths.field(path, field), member(members, field), mistyped));
            }
            return object;
        }
        if (column.type() instanceof ColumnType.ListOf list && json instanceof JsonValue.Items items) {
            ArrayNode array = NODES.arrayNode();
            items.items().forEach(item -> array.add(convert(list.item(), Paths.item(path), item, mistyped)));
            return array;
        }
        if (column.type() instanceof ColumnType.MapOf map && json instanceof JsonValue.Members members) {
            ObjectNode object = NODES.objectNode();
            for (Map.Entry<String, JsonValue> entry : members.byName().entrySet()) {
                JsonValue name = new JsonValue.Atom(entry.getKey(), entry.getKey());
                JsonNode key = convert(map.key(), Paths.key(path), name, mistyped);
                if (key.isNull() || object.has(key.asText())) {
                    mistyped.putIfAbsent(Paths.key(path), Fault.NOT_OF_TYPE);
                } else {
                    object.set(key.asText(), convert(map.value(), Paths.value(path), entry.getValue(), mistyped));
                }
            }
            return object;
        }
        if (!(json instanceof JsonValue.Null)) {
            mistyped.putIfAbsent(path, Fault.NOT_OF_TYPE);
        }
        return NODES.nullNode();
    }

    private static JsonNode scalar(
            Column column, ValueReader reader, String path, JsonValue json, Map<String, Fault> mistyped) {
        Outcome outcome;
        if (isMissing(column, json)) {
            String fallback = column.input().defaultValue();
            return fallback == null ? NODES.nullNode() : NODES.textNode(ValueReader.literal(column, fallback));
        } else if (column.type() == Scalar.JSON) {
            outcome = reader.judge(json.source());
        } else if (json instanceof JsonValue.Atom atom) {
            outcome = reader.judge(column.input().mapped(atom.text()));
        } else {
            outcome = Literals.isTemporal(column.type()) ? Fault.OTHER_NOTATION : Fault.NOT_OF_TYPE;
        }
        if (outcome instanceof Fault fault) {
            mistyped.putIfAbsent(path, fault);
        }
        return outcome.value().<JsonNode>map(NODES::textNode).orElse(NODES.nullNode());
    }

    private static boolean isMissing(Column column, JsonValue json) {
        return json instanceof JsonValue.Null
                || (column.type() != Scalar.TEXT
                        && column.type() != Scalar.JSON
                        && json instanceof JsonValue.Atom atom
                        && ValueReader.unpadded(atom.text()).isEmpty());
    }

    /** By its exact name first, since JSON may have two members that differ only in case. */
    static JsonValue member(JsonValue.Members members, Column field) {
        List<String> names = field.inputNames().toList();
        Stream<JsonValue> exact = names.stream().map(name -> members.byName().getOrDefault(name, ABSENT));
        Stream<JsonValue> alike = names.stream()
                .map(ColumnNames::matchKey)
                .flatMap(key -> members.byName().entrySet().stream()
                        .filter(member -> ColumnNames.matchKey(member.getKey()).equals(key))
                        .map(Map.Entry::getValue));
        return Stream.concat(exact, alike)
                .filter(value -> !(value instanceof JsonValue.Null))
                .findFirst()
                .orElse(ABSENT);
    }
}
