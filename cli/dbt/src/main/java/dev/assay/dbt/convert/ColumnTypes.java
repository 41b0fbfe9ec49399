package dev.assay.dbt.convert;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.dbt.translate.Relation;
import dev.assay.dbt.translate.Relation.Need;
import dev.assay.engine.duckdb.ForeignTables;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** How Assay stores DuckDB's types, and what a reader loses by that. */
final class ColumnTypes {
    private ColumnTypes() {}

    static ColumnType declared(String duckType) {
        return duckType.equals("JSON")
                ? Scalar.JSON
                : ForeignTables.twinOf(duckType).map(ColumnTypes::declared).orElse(Scalar.TEXT);
    }

    static ColumnType declared(Type type) {
        if (type instanceof Types.DecimalType decimal) {
            return new ColumnType.Decimal(decimal.precision(), decimal.scale());
        }
        if (type instanceof Types.TimestampType timestamp) {
            return timestamp.shouldAdjustToUTC() ? Scalar.TIMESTAMP : Scalar.LOCAL_TIMESTAMP;
        }
        return switch (type.typeId()) {
            case BOOLEAN -> Scalar.BOOLEAN;
            case INTEGER, LONG -> Scalar.INTEGER;
            case FLOAT, DOUBLE -> Scalar.DOUBLE;
            case DATE -> Scalar.DATE;
            case TIME -> Scalar.TIME;
            case LIST -> new ColumnType.ListOf(part("item", type.asListType().elementType()));
            case MAP ->
                new ColumnType.MapOf(
                        part("key", type.asMapType().keyType()),
                        part("value", type.asMapType().valueType()));
            case STRUCT ->
                new ColumnType.Struct(type.asStructType().fields().stream()
                        .map(field -> part(field.name(), field.type()))
                        .toList());
            default -> Scalar.TEXT;
        };
    }

    /** @param was in DuckDB's spelling */
    static Optional<Relation.Altered> altered(String column, String was, Type stored) {
        Need need = switch (stored.typeId()) {
            case STRING -> was.equals("VARCHAR") ? null : was.matches("UUID|JSON") ? Need.IF_REFUSED : Need.ALWAYS;
            case DOUBLE -> was.equals("FLOAT") ? Need.ALWAYS : null;
            case LONG -> was.equals("INTEGER") ? Need.IF_REFUSED : null;
            // Its type decides whether a division of it was whole.
            case DECIMAL -> was.matches("INTEGER|U?(BIG|HUGE)INT") ? Need.ALWAYS : null;
            default -> null;
        };
        return Optional.ofNullable(need).map(when -> new Relation.Altered(column, column, was, when));
    }

    private static Column part(String name, Type type) {
        return Column.of(name, declared(type), false);
    }
}
