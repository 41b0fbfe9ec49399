package dev.assay.contracts.export;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.contracts.model.TimeCount;
import dev.assay.contracts.model.Wording;
import java.util.List;

/** Writes a JSON Schema for one row. Several datasets go under {@code $defs}, and a row may be of any of them. */
final class JsonSchemaExport {
    private JsonSchemaExport() {}

    static ObjectNode of(Contract contract) {
        ObjectNode root = Trees.object().put("$schema", "https://json-schema.org/draft/2020-12/schema");
        if (contract.datasets().size() == 1) {
            return root.setAll(row(contract.datasets().get(0)));
        }
        root.put("title", contract.id());
        for (Dataset dataset : contract.datasets()) {
            root.withArrayProperty("anyOf").addObject().put("$ref", "#/$defs/" + dataset.name());
            root.withObjectProperty("$defs").set(dataset.name(), row(dataset));
        }
        return root;
    }

    private static ObjectNode row(Dataset dataset) {
        ObjectNode schema = Trees.object().put("title", dataset.name());
        describe(dataset.wording(), schema);
        fields(dataset.columns(), schema.put("type", "object"));
        return dataset.load().onNewColumn() == LoadSettings.OnNewColumn.BLOCK
                ? schema.put("additionalProperties", false)
                : schema;
    }

    private static void describe(Wording wording, ObjectNode schema) {
        Trees.putIfAny(schema, "description", wording.description());
        if (wording.deprecated()) {
            schema.put("deprecated", true);
        }
    }

    private static void fields(List<Column> columns, ObjectNode schema) {
        columns.forEach(column -> schema.withObjectProperty("properties").set(column.name(), value(column)));
        Trees.setIfAny(
                schema,
                "required",
                Trees.texts(columns.stream()
                        .filter(column -> !mayBeAbsent(column))
                        .map(Column::name)
                        .toList()));
    }

    private static boolean mayBeAbsent(Column column) {
        return !column.required() || column.input().defaultValue() != null;
    }

    private static ObjectNode value(Column column) {
        ObjectNode schema = Trees.object();
        describe(column.wording(), schema);
        if (column.type() == Scalar.JSON || column.untyped()) {
            return mayBeAbsent(column)
                    ? schema
                    : schema.set("not", Trees.object().put("type", "null"));
        }
        if (mayBeAbsent(column)) {
            schema.putArray("type").add(type(column)).add("null");
        } else {
            schema.put("type", type(column));
        }
        if (!Literals.isTemporal(column.type())) {
            schema.setAll(ValueKeywords.of(column));
            InputForms.ofValue(column, schema);
        } else {
            InputForms.ofTime(column, schema);
            if (column.input().format() != null) {
                // Its enum and default are in ISO 8601, which its input is not.
                return schema;
            }
        }
        ArrayNode allowed = Trees.allowedValues(column);
        if (!allowed.isEmpty()) {
            schema.set("enum", mayBeAbsent(column) ? allowed.addNull() : allowed);
        }
        String fallback = column.input().defaultValue();
        if (fallback != null) {
            schema.set("default", Trees.value(column, fallback));
        }
        parts(column.type(), schema);
        return schema;
    }

    private static String type(Column column) {
        ColumnType type = column.type();
        if (type == Scalar.INTEGER || type == Scalar.BOOLEAN || type instanceof ColumnType.ListOf) {
            return type.label();
        }
        if (Literals.isNumeric(type) || TimeCount.named(column.input().format()).isPresent()) {
            return "number";
        }
        return type instanceof Scalar ? "string" : "object";
    }

    private static void parts(ColumnType type, ObjectNode schema) {
        if (type instanceof ColumnType.Struct struct) {
            fields(struct.fields(), schema);
        } else if (type instanceof ColumnType.ListOf list) {
            schema.set("items", value(list.item()));
        } else if (type instanceof ColumnType.MapOf map) {
            switch (type(map.key())) {
                case "string" -> schema.set("propertyNames", value(map.key()));
                case "boolean" -> schema.putObject("propertyNames").put("pattern", "^(true|false)$");
                case "integer" -> schema.putObject("propertyNames").put("pattern", "^-?[0-9]{1,18}$");
                default -> schema.putObject("propertyNames").put("pattern", "^-?[0-9]+(\\.[0-9]+)?$");
            }
            schema.set("additionalProperties", value(map.value()));
        }
    }
}
