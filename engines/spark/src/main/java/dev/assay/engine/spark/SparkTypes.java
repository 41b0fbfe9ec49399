package dev.assay.engine.spark;

import dev.assay.engine.spark.dialect.Sql;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimeType;

/** Iceberg's types as Spark has them. */
final class SparkTypes {
    private static final int MICROS = 6;

    private SparkTypes() {}

    static String cast(String value, Type type) {
        return "CAST(" + value + " AS " + of(type, SparkTypes::primitive).sql() + ")";
    }

    /** From what {@link ValueReader} gives: canonical text, or JSON with such text at its leaves. */
    static String fromCanonical(String text, Type type) {
        String leaves = of(type, any -> DataTypes.StringType).sql();
        return cast(
                type.isPrimitiveType()
                        ? text
                        : "from_json(%s, %s, map('mode', 'FAILFAST'))".formatted(text, Sql.text(leaves)),
                type);
    }

    /** Spark cannot compare maps, so each becomes the list of its entries, which is how DuckDB compares them. */
    static String comparable(String value, Type type) {
        if (type.isPrimitiveType()) {
            return value;
        }
        // The length differs at each depth, so no lambda hides another's parameter.
        String each = "x" + type.toString().length();
        if (type.isListType()) {
            return "transform(%s, %s -> %s)"
                    .formatted(value, each, comparable(each, type.asListType().elementType()));
        }
        if (type.isMapType()) {
            return "transform(map_entries(%1$s), %2$s -> struct(%2$s.key, %3$s))"
                    .formatted(
                            value,
                            each,
                            comparable(each + ".value", type.asMapType().valueType()));
        }
        return "if(%s IS NULL, NULL, struct(%s))"
                .formatted(
                        value,
                        Sql.list(
                                type.asStructType().fields(),
                                field -> comparable(value + "." + Sql.name(field.name()), field.type())));
    }

    /** It is found in a file by its id, whatever name it has there. */
    static StructField field(String name, NestedField field) {
        return field(name, field, SparkTypes::primitive);
    }

    private static StructField field(String name, NestedField field, Function<Type, DataType> leaves) {
        return DataTypes.createStructField(
                name,
                of(field.type(), leaves),
                true,
                new MetadataBuilder()
                        .putLong("parquet.field.id", field.fieldId())
                        .build());
    }

    private static DataType of(Type type, Function<Type, DataType> leaves) {
        return switch (type.typeId()) {
            case LIST -> DataTypes.createArrayType(of(type.asListType().elementType(), leaves));
            case MAP ->
                DataTypes.createMapType(
                        of(type.asMapType().keyType(), leaves),
                        of(type.asMapType().valueType(), leaves));
            case STRUCT ->
                DataTypes.createStructType(type.asStructType().fields().stream()
                        .map(part -> field(part.name(), part, leaves))
                        .toList());
            default -> leaves.apply(type);
        };
    }

    private static DataType primitive(Type type) {
        return switch (type.typeId()) {
            case STRING -> DataTypes.StringType;
            case BOOLEAN -> DataTypes.BooleanType;
            case INTEGER -> DataTypes.IntegerType;
            case LONG -> DataTypes.LongType;
            case FLOAT -> DataTypes.FloatType;
            case DOUBLE -> DataTypes.DoubleType;
            case DATE -> DataTypes.DateType;
            case TIME -> new TimeType(MICROS);
            case BINARY -> DataTypes.BinaryType;
            case TIMESTAMP ->
                ((Types.TimestampType) type).shouldAdjustToUTC() ? DataTypes.TimestampType : DataTypes.TimestampNTZType;
            case DECIMAL ->
                DataTypes.createDecimalType(((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
            default -> throw new IllegalArgumentException("Assay writes no column of type " + type);
        };
    }
}
