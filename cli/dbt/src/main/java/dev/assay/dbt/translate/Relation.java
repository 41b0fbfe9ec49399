package dev.assay.dbt.translate;

import dev.assay.core.TableName;
import dev.assay.engine.duckdb.ForeignTables;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A table of Assay's that stands for one of dbt's, and how it differs from that.
 *
 * @param added the columns that Assay adds
 */
public record Relation(TableName table, Schema schema, List<String> added, List<Altered> altered) {
    /**
     * A column that is stored under another name or in another type.
     *
     * @param type what it was, in DuckDB's spelling; null if that is unchanged
     */
    public record Altered(
            String stored, String name, @Nullable String type, Need need) {}

    /** When a reader must be given the column as it was. */
    public enum Need {
        ALWAYS,
        /** A wider integer does as well, but cannot be added to a date, say. */
        IF_REFUSED
    }

    /** With its integers as wide as they were. */
    public Schema withFormerIntegers() {
        return new Schema(schema.columns().stream()
                .map(column -> altered.stream()
                        .filter(each -> each.stored().equals(column.name()))
                        .flatMap(each -> Stream.ofNullable(each.type()))
                        .filter(type ->
                                type.matches("INTEGER|BIGINT") && column.type().typeId() != Type.TypeID.STRING)
                        .flatMap(type -> ForeignTables.twinOf(type).stream())
                        .map(type -> NestedField.optional(column.fieldId(), column.name(), type))
                        .findFirst()
                        .orElse(column))
                .toList());
    }

    /** The same for telling which divisions were whole: a decimal(38,0) must not pass for the integer that it is read as. */
    Schema asDivided() {
        return new Schema(withFormerIntegers().columns().stream()
                .map(column -> column.type().equals(Types.DecimalType.of(38, 0))
                        ? NestedField.optional(column.fieldId(), column.name(), Types.DecimalType.of(37, 0))
                        : column)
                .toList());
    }

    public boolean isDataset() {
        return !added.isEmpty();
    }

    /** As the table spells it, if it has the column as dbt's had. */
    public Optional<String> plainColumn(String written) {
        String name = written.replaceAll("^\"(.*)\"$", "$1");
        return schema.columns().stream()
                .map(NestedField::name)
                .filter(column -> column.equalsIgnoreCase(name) && !added.contains(column))
                .filter(column -> altered.stream()
                        .noneMatch(
                                each -> each.stored().equals(column) && each.need() == Need.ALWAYS && isRespelt(each)))
                .findFirst();
    }

    private boolean isRespelt(Altered column) {
        return column.type() == null
                || schema.asStruct().fieldType(column.stored()).typeId() == Type.TypeID.STRING;
    }
}
