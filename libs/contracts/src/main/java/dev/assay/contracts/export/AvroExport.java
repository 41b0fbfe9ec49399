package dev.assay.contracts.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Wording;
import java.util.List;

/** Writes an Avro schema: a record, or a union of one for each dataset. */
final class AvroExport {
    private final Identifiers records = new Identifiers();

    private AvroExport() {}

    static JsonNode of(Contract contract) {
        AvroExport export = new AvroExport();
        List<ObjectNode> datasets = contract.datasets().stream()
                .map(dataset -> export.recordOf(
                        dataset.name(), Identifiers.ascii(contract.domain()), dataset.wording(), dataset.columns()))
                .toList();
        return datasets.size() == 1 ? datasets.get(0) : Trees.array(datasets);
    }

    private ObjectNode recordOf(String path, String namespace, Wording wording, List<Column> columns) {
        ObjectNode schema = Trees.object().put("type", "record").put("name", records.type(path));
        Trees.putIfAny(
                schema,
                "namespace",
                namespace.isEmpty() || namespace.equals(Contract.DEFAULT_DOMAIN) ? null : namespace);
        Trees.putIfAny(schema, "doc", wording.description());
        Identifiers names = new Identifiers();
        for (Column column : columns) {
            String name = names.field(column.name());
            ObjectNode field = schema.withArrayProperty("fields").addObject().put("name", name);
            Trees.putIfAny(field, "columnName", name.equals(column.name()) ? null : column.name());
            Trees.putIfAny(field, "doc", column.wording().description());
            field.set("type", value(column, path));
            if (!column.required()) {
                field.putNull("default");
            }
        }
        return schema;
    }

    private JsonNode value(Column column, String parent) {
        JsonNode type = type(column.type(), parent + "_" + column.name());
        return column.required() ? type : Trees.array(List.of(TextNode.valueOf("null"), type));
    }

    private JsonNode type(ColumnType type, String path) {
        if (type instanceof ColumnType.Struct struct) {
            return recordOf(path, "", Wording.NONE, struct.fields());
        }
        if (type instanceof ColumnType.ListOf list) {
            return Trees.object().put("type", "array").set("items", value(list.item(), path));
        }
        if (type instanceof ColumnType.MapOf map) {
            return Trees.object().put("type", "map").set("values", value(map.value(), path));
        }
        if (type instanceof ColumnType.Decimal decimal) {
            return logical("bytes", "decimal")
                    .put("precision", decimal.precision())
                    .put("scale", decimal.scale());
        }
        return switch ((ColumnType.Scalar) type) {
            case TEXT, JSON -> TextNode.valueOf("string");
            case INTEGER -> TextNode.valueOf("long");
            case DOUBLE, BOOLEAN -> TextNode.valueOf(type.label());
            case DATE -> logical("int", "date");
            case TIME -> logical("long", "time-micros");
            case TIMESTAMP -> logical("long", "timestamp-micros");
            case LOCAL_TIMESTAMP -> logical("long", "local-timestamp-micros");
        };
    }

    private static ObjectNode logical(String stored, String logicalType) {
        return Trees.object().put("type", stored).put("logicalType", logicalType);
    }
}
