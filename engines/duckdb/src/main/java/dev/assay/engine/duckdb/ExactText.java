package dev.assay.engine.duckdb;

import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * SQL that gives a value as text which loses nothing, and which PostgreSQL reads as the same value. A nested value is
 * JSON, put together here because {@code to_json} takes decimals through a double and writes NaN bare.
 *
 * @param strings is laid over every string, nested ones included
 */
record ExactText(UnaryOperator<String> strings) {
    String of(String value, Type type) {
        return text(value, type, 0);
    }

    private String text(String value, Type type, int depth) {
        return switch (type.typeId()) {
            case STRING -> strings.apply(value);
            case BINARY -> "('\\x' || lower(hex(" + value + ")))";
            // DuckDB writes a decimal(2,2) as .50, which is no JSON.
            case DECIMAL -> "regexp_replace(CAST(" + value + " AS VARCHAR), '^(-?)\\.', '\\10.')";
            case STRUCT -> enclosed(value, "{", fields(value, type.asStructType(), depth), "}");
            case LIST -> enclosed(value, "[", items(value, type.asListType(), depth), "]");
            case MAP -> enclosed(value, "{", entries(value, type.asMapType(), depth), "}");
            default -> "CAST(" + value + " AS VARCHAR)";
        };
    }

    private String json(String value, Type type, int depth) {
        String text = text(value, type, depth);
        String json = switch (type.typeId()) {
            case BOOLEAN, INTEGER, LONG, DECIMAL, STRUCT, LIST, MAP -> text;
            case FLOAT, DOUBLE -> "if(isfinite(%s), %s, %s)".formatted(value, text, quoted(text));
            default -> quoted(text);
        };
        return "coalesce(" + json + ", 'null')";
    }

    private String fields(String value, Types.StructType struct, int depth) {
        return struct.fields().stream()
                .map(field -> quoted(strings.apply(Sql.text(field.name()))) + ", ':', "
                        + json("struct_extract(" + value + ", " + Sql.text(field.name()) + ")", field.type(), depth))
                .collect(Collectors.joining(", ',', "));
    }

    private String items(String value, Types.ListType list, int depth) {
        String item = "assay_item" + depth;
        return "array_to_string(list_transform(%s, lambda %s: %s), ',')"
                .formatted(value, item, json(item, list.elementType(), depth + 1));
    }

    /** Sorted, so that equal maps are equal text. */
    private String entries(String value, Types.MapType map, int depth) {
        String entry = "assay_item" + depth;
        return "array_to_string(list_sort(list_transform(map_entries(%s), lambda %s: concat(%s, ':', %s))), ',')"
                .formatted(
                        value,
                        entry,
                        quoted(text("struct_extract(" + entry + ", 'key')", map.keyType(), depth + 1)),
                        json("struct_extract(" + entry + ", 'value')", map.valueType(), depth + 1));
    }

    private static String enclosed(String value, String open, String parts, String close) {
        return "CASE WHEN %s IS NOT NULL THEN concat('%s', %s, '%s') END".formatted(value, open, parts, close);
    }

    private static String quoted(String text) {
        return "CAST(to_json(" + text + ") AS VARCHAR)";
    }
}
