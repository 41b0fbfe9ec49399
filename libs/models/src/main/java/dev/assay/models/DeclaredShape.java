package dev.assay.models;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Suggestions;
import dev.assay.engine.duckdb.DuckTypes;
import dev.assay.tables.Layouts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Holds the columns of a model's result against those of its contract. */
public record DeclaredShape(Dataset contract) {

    /** @param column the contract's */
    public record Mismatch(String column, String cause) {}

    public List<Mismatch> mismatches(Schema result) {
        List<Mismatch> found = new ArrayList<>();
        for (Column column : contract.columns()) {
            NestedField field = result.asStruct().caseInsensitiveField(column.name());
            if (field == null) {
                found.add(new Mismatch(
                        column.name(),
                        "The result has no column " + column.name() + "."
                                + Suggestions.didYouMean(column.name(), undeclared(result))));
            } else if (!fits(field.type(), column)) {
                found.add(new Mismatch(
                        column.name(),
                        "%s is a %s in the result, and %s in the contract. CAST it to %s, or change the contract."
                                .formatted(
                                        column.name(),
                                        DuckTypes.of(field.type()),
                                        column.type().label(),
                                        DuckTypes.of(Layouts.typeOf(column.type())))));
            }
        }
        return found;
    }

    public List<String> undeclared(Schema result) {
        return result.columns().stream()
                .map(NestedField::name)
                .filter(name -> declared(name).isEmpty())
                .toList();
    }

    /** The result in the contract's types, so that a sum is not stored as wide as the engine computes it. */
    public Schema table(Schema result) {
        mismatches(result).stream().findFirst().ifPresent(mismatch -> {
            throw new AssayException(ErrorCode.SQL_INVALID, mismatch.cause());
        });
        return new Schema(result.columns().stream()
                .map(field -> declared(field.name())
                        .map(Column::type)
                        .filter(DeclaredShape::isExact)
                        .map(type -> NestedField.optional(field.fieldId(), field.name(), Layouts.typeOf(type)))
                        .orElse(field))
                .toList());
    }

    private Optional<Column> declared(String name) {
        return contract.columns().stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** A plain {@code number} says too little to cast to: a double would round a decimal. */
    private static boolean isExact(ColumnType type) {
        return type instanceof ColumnType.Decimal
                || type == ColumnType.Scalar.INTEGER
                || type == ColumnType.Scalar.TIMESTAMP;
    }

    /** Whether no value is rounded. One that is too large fails the build. */
    private static boolean fits(Type found, Column column) {
        if (column.untyped()) {
            return true;
        }
        ColumnType declared = column.type();
        if (declared instanceof ColumnType.Decimal decimal) {
            return hasScaleUpTo(found, decimal.scale());
        }
        if (declared instanceof ColumnType.Struct struct) {
            return found.isStructType()
                    && struct.fields().stream()
                            .allMatch(part -> Optional.ofNullable(
                                            found.asStructType().caseInsensitiveField(part.name()))
                                    .filter(field -> fits(field.type(), part))
                                    .isPresent());
        }
        if (declared instanceof ColumnType.ListOf list) {
            return found.isListType() && fits(found.asListType().elementType(), list.item());
        }
        if (declared instanceof ColumnType.MapOf map) {
            return found.isMapType()
                    && fits(found.asMapType().keyType(), map.key())
                    && fits(found.asMapType().valueType(), map.value());
        }
        return switch ((ColumnType.Scalar) declared) {
            case INTEGER -> hasScaleUpTo(found, 0);
            case DOUBLE ->
                hasScaleUpTo(found, Integer.MAX_VALUE)
                        || found.typeId() == Type.TypeID.DOUBLE
                        || found.typeId() == Type.TypeID.FLOAT;
            case TIMESTAMP -> found.typeId() == Type.TypeID.TIMESTAMP;
            case JSON -> found.typeId() == Type.TypeID.STRING || found.isNestedType();
            default -> found.equals(Layouts.typeOf(declared));
        };
    }

    private static boolean hasScaleUpTo(Type type, int scale) {
        return type instanceof Types.DecimalType decimal
                ? decimal.scale() <= scale
                : type.typeId() == Type.TypeID.INTEGER || type.typeId() == Type.TypeID.LONG;
    }
}
