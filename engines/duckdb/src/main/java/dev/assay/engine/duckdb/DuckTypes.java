package dev.assay.engine.duckdb;

import dev.assay.api.query.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Iceberg's types in DuckDB's spelling, and back. */
public final class DuckTypes {
    private static final Pattern NAME = Pattern.compile("\"((?:[^\"]|\"\")*+)\" |([^ ,()]+) ");
    private static final Pattern PRIMITIVE = Pattern.compile(
            "DECIMAL\\(([0-9]+),([0-9]+)\\)|ENUM\\((?:'(?:[^']|'')*+'(?:, )?)*+\\)|\"NULL\"|[A-Z_]+(?: WITH TIME ZONE)?");
    private static final Pattern LIST = Pattern.compile("\\[[0-9]*]");
    private static final Pattern COLLATION = Pattern.compile(" COLLATE [\\w.]+");

    private final String text;
    private int position;
    private int lastId;

    /** DuckDB has a type that no Iceberg type holds exactly. */
    static final class NoTwinException extends RuntimeException {
        NoTwinException(String type) {
            super(type);
        }
    }

    private DuckTypes(String text, int lastId) {
        this.text = text;
        this.lastId = lastId;
    }

    public static List<TableColumn> columns(Schema schema) {
        return schema.columns().stream()
                .map(column -> new TableColumn(column.name(), of(column.type())))
                .toList();
    }

    public static String of(Type type) {
        return switch (type.typeId()) {
            case STRING -> "VARCHAR";
            case BOOLEAN -> "BOOLEAN";
            case INTEGER -> "INTEGER";
            case LONG -> "BIGINT";
            case FLOAT -> "FLOAT";
            case DOUBLE -> "DOUBLE";
            case DATE -> "DATE";
            case TIME -> "TIME";
            case BINARY -> "BLOB";
            case TIMESTAMP -> ((Types.TimestampType) type).shouldAdjustToUTC() ? "TIMESTAMPTZ" : "TIMESTAMP";
            case DECIMAL ->
                "DECIMAL(" + ((Types.DecimalType) type).precision() + "," + ((Types.DecimalType) type).scale() + ")";
            case LIST -> of(type.asListType().elementType()) + "[]";
            case MAP ->
                "MAP(" + of(type.asMapType().keyType()) + ", "
                        + of(type.asMapType().valueType()) + ")";
            case STRUCT ->
                "STRUCT("
                        + Sql.join(
                                type.asStructType().fields(), field -> Sql.name(field.name()) + " " + of(field.type()))
                        + ")";
            default -> throw new IllegalArgumentException("Assay writes no column of type " + type);
        };
    }

    /** The field for a column as DESCRIBE shows it, with ids above {@code lastId}; its own is the greatest. */
    static NestedField field(String name, String duckType, int lastId) {
        DuckTypes parser = new DuckTypes(duckType, lastId);
        Type type = parser.type();
        if (parser.position != duckType.length()) {
            throw new NoTwinException(duckType);
        }
        return NestedField.optional(++parser.lastId, name, type);
    }

    private Type type() {
        Type type = skip("STRUCT(") ? struct() : skip("MAP(") ? map() : primitive();
        skip(COLLATION);
        while (skip(LIST)) {
            type = Types.ListType.ofOptional(++lastId, type);
        }
        return type;
    }

    private Type struct() {
        List<NestedField> fields = new ArrayList<>();
        do {
            Matcher name = expect(NAME);
            String unquoted =
                    name.group(1) == null ? name.group(2) : name.group(1).replace("\"\"", "\"");
            Type type = type();
            fields.add(NestedField.optional(++lastId, unquoted, type));
        } while (skip(", "));
        skip(")");
        return Types.StructType.of(fields);
    }

    private Type map() {
        Type key = type();
        skip(", ");
        Type value = type();
        skip(")");
        lastId += 2;
        return Types.MapType.ofOptional(lastId - 1, lastId, key, value);
    }

    private Type primitive() {
        Matcher found = expect(PRIMITIVE);
        if (found.group(1) != null) {
            return Types.DecimalType.of(Integer.parseInt(found.group(1)), Integer.parseInt(found.group(2)));
        }
        return switch (found.group().startsWith("ENUM(") ? "VARCHAR" : found.group()) {
            case "VARCHAR", "JSON", "UUID" -> Types.StringType.get();
            case "BOOLEAN" -> Types.BooleanType.get();
            case "TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT", "\"NULL\"" -> Types.IntegerType.get();
            case "BIGINT", "UINTEGER" -> Types.LongType.get();
            // The sum of integers is a HUGEINT, which DuckDB would write to Parquet as a double.
            case "HUGEINT", "UHUGEINT", "UBIGINT" -> Types.DecimalType.of(38, 0);
            case "FLOAT" -> Types.FloatType.get();
            case "DOUBLE" -> Types.DoubleType.get();
            case "DATE" -> Types.DateType.get();
            case "TIME" -> Types.TimeType.get();
            case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS" -> Types.TimestampType.withoutZone();
            case "TIMESTAMP WITH TIME ZONE" -> Types.TimestampType.withZone();
            case "BLOB" -> Types.BinaryType.get();
            default -> throw new NoTwinException(text);
        };
    }

    private Matcher expect(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(position, text.length());
        if (!matcher.lookingAt()) {
            throw new NoTwinException(text);
        }
        position = matcher.end();
        return matcher;
    }

    private boolean skip(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(position, text.length());
        return matcher.lookingAt() && skip(matcher.group());
    }

    private boolean skip(String token) {
        boolean there = text.startsWith(token, position);
        if (there) {
            position += token.length();
        }
        return there;
    }
}
