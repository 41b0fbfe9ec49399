package dev.assay.contracts.export;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.contracts.model.Argument;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Constraints;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.SettingValues;
import java.math.BigInteger;
import java.util.List;

/** Writes a dataset's columns as ODCS properties. */
record OdcsProperties(Dataset dataset) {
    ObjectNode column(Column column) {
        return property(column, column.name(), Trees.object().put("name", column.name()), dataset.key());
    }

    private ObjectNode part(Column part, String parent, boolean named) {
        return property(
                part,
                parent + "." + part.name(),
                named ? Trees.object().put("name", part.name()) : Trees.object(),
                List.of());
    }

    private ObjectNode property(Column column, String path, ObjectNode property, List<String> key) {
        OdcsParts.wording(column.wording(), "businessName", property);
        if (!column.untyped()) {
            type(column, property);
        }
        if (key.contains(column.name())) {
            property.put("primaryKey", true);
            Trees.putIfAny(
                    property,
                    "primaryKeyPosition",
                    key.size() > 1 ? Integer.valueOf(key.indexOf(column.name()) + 1) : null);
        }
        if (column.required()) {
            property.put("required", true);
        }
        if (column.unique() && !key.equals(List.of(column.name()))) {
            property.put("unique", true);
        }
        Trees.setIfAny(property, "logicalTypeOptions", options(column));
        if (!isVector(column)) {
            parts(column.type(), path, property);
        }
        dataset.foreignKeys().stream()
                .filter(foreign -> foreign.columns().equals(List.of(path)))
                .forEach(foreign -> property.withArrayProperty("relationships")
                        .addObject()
                        .put("to", OdcsParts.reference(foreign.targets().get(0))));
        if (!column.constraints().allowedValues().isEmpty()) {
            ObjectNode rule = property.withArrayProperty("quality").addObject().put("metric", "invalidValues");
            rule.putObject("arguments").set("validValues", Trees.allowedValues(column));
            rule.put("mustBe", 0);
        }
        column.rules().forEach(rule -> property.withArrayProperty("quality").add(OdcsParts.rule(rule)));
        OdcsParts.settings(SettingValues.of(column), property);
        return property;
    }

    private static void type(Column column, ObjectNode property) {
        if (column.type() instanceof Scalar scalar) {
            boolean listRules = column.constraints().unchecked().stream()
                    .anyMatch(rule -> rule.name().endsWith("Items"));
            switch (scalar) {
                case TEXT -> property.put("logicalType", "string");
                case INTEGER -> property.put("logicalType", "integer").put("physicalType", "bigint");
                case DOUBLE -> property.put("logicalType", "number").put("physicalType", "double");
                case JSON ->
                    property.put("logicalType", listRules ? "array" : "object").put("physicalType", "json");
                case LOCAL_TIMESTAMP -> property.put("logicalType", "timestamp");
                case BOOLEAN, DATE, TIME, TIMESTAMP -> property.put("logicalType", scalar.label());
            }
        } else if (column.type() instanceof ColumnType.Decimal decimal) {
            property.put("logicalType", "number").put("physicalType", decimal.label());
        } else {
            property.put(
                    "logicalType", isVector(column) ? "vector" : column.type().label());
        }
    }

    private static boolean isVector(Column column) {
        return column.constraints().unchecked().stream()
                .anyMatch(rule -> rule.name().equals(Constraints.ELEMENT_TYPE));
    }

    private void parts(ColumnType type, String path, ObjectNode property) {
        if (type instanceof ColumnType.Struct struct) {
            property.set(
                    "properties",
                    Trees.array(struct.fields().stream()
                            .map(field -> part(field, path, true))
                            .toList()));
        } else if (type instanceof ColumnType.ListOf list) {
            property.set("items", part(list.item(), path, false));
        } else if (type instanceof ColumnType.MapOf map) {
            ObjectNode both = property.putObject("map");
            both.set("key", part(map.key(), path, false));
            both.set("value", part(map.value(), path, false));
        }
    }

    private static ObjectNode options(Column column) {
        Constraints rules = column.constraints();
        ObjectNode options =
                isVector(column) ? Trees.object().put("dimensions", rules.maxLength()) : ValueKeywords.of(column);
        Trees.putIfAny(options, "format", column.input().format());
        Trees.putIfAny(options, "defaultTimezone", column.input().defaultZone());
        if (column.type() == Scalar.LOCAL_TIMESTAMP) {
            options.put("timezone", false);
        }
        for (Argument rule : rules.unchecked()) {
            String text = String.join(",", rule.values());
            if (rule.name().matches("(min|max).*") && text.matches("0|[1-9][0-9]*")) {
                options.put(rule.name(), new BigInteger(text));
            } else if (rule.name().matches("uniqueItems|normalized") && text.matches("true|false")) {
                options.put(rule.name(), Boolean.parseBoolean(text));
            } else {
                options.set(rule.name(), OdcsParts.value(rule));
            }
        }
        return options;
    }
}
