package dev.assay.sandbox.modeltests;

import dev.assay.contracts.document.Findings;
import dev.assay.contracts.document.Node;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.core.Suggestions;
import dev.assay.engine.duckdb.DuckTypes;
import dev.assay.engine.duckdb.Example;
import dev.assay.formats.values.ValueReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Reads a test's rows by their table's types, with the rules of a load: a value fits exactly, or is an error. */
record ExampleReader(Findings findings) {
    private static final String NOT_FINITE = "(?i)nan|-?inf(inity)?";

    /** @param owner the table or the column that has these fields; those that the row leaves out are NULL */
    Example.Parts row(Node.Mapping row, Types.StructType type, String owner) {
        List<String> names = type.fields().stream().map(NestedField::name).toList();
        row.entries().forEach((name, entry) -> {
            if (!names.contains(name)) {
                findings.error(
                        entry.line(),
                        owner + " has no column " + name + "." + Suggestions.didYouMean(name, names) + " It has "
                                + String.join(", ", names) + ".");
            }
        });
        List<Example> values = new ArrayList<>();
        for (NestedField field : type.fields()) {
            Node.Entry entry = row.entries().get(field.name());
            values.add(entry == null ? Example.NULL : value(entry.value(), field.type(), field.name()));
        }
        return new Example.Parts(values);
    }

    private Example value(Node node, Type type, String column) {
        if (node.isNull()) {
            return Example.NULL;
        }
        if (node instanceof Node.Mapping fields && type.isStructType()) {
            return row(fields, type.asStructType(), column);
        }
        if (node instanceof Node.Mapping entries && type.isMapType()) {
            return map(entries, type.asMapType(), column);
        }
        if (node instanceof Node.Sequence list && type.isListType()) {
            return new Example.Parts(list.items().stream()
                    .map(item -> value(item, type.asListType().elementType(), column))
                    .toList());
        }
        String problem = column + " takes a " + DuckTypes.of(type);
        if (node instanceof Node.Scalar scalar) {
            Optional<String> canonical = canonical(scalar.text(), type);
            if (canonical.isPresent()) {
                return new Example.Scalar(canonical.get());
            }
            findings.error(node.line(), problem + ", which cannot hold \"" + scalar.text() + "\" exactly.");
        } else {
            findings.error(node.line(), problem + ". If this is text, such as JSON, put it in quotes.");
        }
        return Example.NULL;
    }

    private Example map(Node.Mapping map, Types.MapType type, String column) {
        List<Example> entries = new ArrayList<>();
        Set<Example> keys = new HashSet<>();
        map.entries().forEach((written, entry) -> {
            Example key = value(new Node.Scalar(written, false, entry.line()), type.keyType(), column);
            if (!keys.add(key)) {
                findings.error(entry.line(), column + " has the key " + written + " twice. Keep one.");
            }
            entries.add(new Example.Parts(List.of(key, value(entry.value(), type.valueType(), column))));
        });
        return new Example.Parts(entries);
    }

    private static Optional<String> canonical(String text, Type type) {
        if (type instanceof Types.DecimalType decimal) {
            return read(text, new ColumnType.Decimal(decimal.precision(), decimal.scale()));
        }
        if (type instanceof Types.TimestampType timestamp) {
            return read(text, timestamp.shouldAdjustToUTC() ? Scalar.TIMESTAMP : Scalar.LOCAL_TIMESTAMP);
        }
        return switch (type.typeId()) {
            case STRING -> Optional.of(text);
            case BOOLEAN -> read(text, Scalar.BOOLEAN);
            case INTEGER -> read(text, Scalar.INTEGER).filter(ExampleReader::fitsAnInteger);
            case LONG -> read(text, Scalar.INTEGER);
            case DOUBLE -> floating(text);
            case FLOAT ->
                floating(text).filter(number -> number.matches(NOT_FINITE) || Float.isFinite(Float.parseFloat(number)));
            case DATE -> read(text, Scalar.DATE);
            case TIME -> read(text, Scalar.TIME);
            case BINARY ->
                Optional.of(text)
                        .filter(hex -> hex.matches("\\\\x\\p{XDigit}*") && hex.length() % 2 == 0)
                        .map(hex -> hex.substring(2).replaceAll("..", "\\\\x$0"));
            default -> Optional.empty();
        };
    }

    private static Optional<String> floating(String text) {
        return text.matches(NOT_FINITE) ? Optional.of(text) : read(text, Scalar.DOUBLE);
    }

    private static boolean fitsAnInteger(String number) {
        long value = Long.parseLong(number);
        return value == (int) value;
    }

    private static Optional<String> read(String text, ColumnType type) {
        return ValueReader.of(Column.of("value", type, false)).read(text);
    }
}
