package dev.assay.gold.serving;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** @param type as PostgreSQL's {@code format_type} spells it */
record PostgresColumn(String name, String type) {
    private static final int LONGEST_NAME_BYTES = 63;
    private static final Set<String> SYSTEM_COLUMNS = Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

    static List<PostgresColumn> of(Schema schema) {
        return schema.columns().stream()
                .map(column -> new PostgresColumn(checked(column.name()), typeOf(column.type())))
                .toList();
    }

    String quotedName() {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private static String checked(String name) {
        // PostgreSQL would cut a long name short without an error.
        if (name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME_BYTES) {
            throw badName(name, "is longer than the " + LONGEST_NAME_BYTES + " bytes that PostgreSQL allows");
        }
        if (SYSTEM_COLUMNS.contains(name)) {
            throw badName(name, "is that of one of PostgreSQL's system columns");
        }
        return name;
    }

    private static AssayException badName(String name, String fault) {
        return new AssayException(
                ErrorCode.SERVING_FAILED,
                "The name of the column " + name + " " + fault + ". Give it another with AS, or set `serve: false`.");
    }

    private static String typeOf(Type type) {
        if (type instanceof Types.DecimalType decimal) {
            return "numeric(" + decimal.precision() + "," + decimal.scale() + ")";
        }
        if (type instanceof Types.TimestampType timestamp) {
            return timestamp.shouldAdjustToUTC() ? "timestamp with time zone" : "timestamp without time zone";
        }
        return switch (type.typeId()) {
            case STRING -> "text";
            case BOOLEAN -> "boolean";
            case INTEGER -> "integer";
            case LONG -> "bigint";
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case DATE -> "date";
            case TIME -> "time without time zone";
            case BINARY -> "bytea";
            case STRUCT, LIST, MAP -> "jsonb";
            default -> throw new IllegalArgumentException("Assay writes no column of type " + type);
        };
    }
}
