package dev.assay.lakehouse.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import java.util.List;

/** How a reason for rejection names a part of a nested column: {@code address.zip}, {@code lines[].sku}. */
public final class Paths {
    private Paths() {}

    /** The fields of an object, the item of an array, or the key and value of a map; none for a scalar. */
    public static List<Column> parts(Column column) {
        if (column.type() instanceof ColumnType.Struct struct) {
            return struct.fields();
        }
        if (column.type() instanceof ColumnType.ListOf list) {
            return List.of(list.item());
        }
        return column.type() instanceof ColumnType.MapOf map ? List.of(map.key(), map.value()) : List.of();
    }

    public static String field(String parent, Column field) {
        return parent + "." + field.name();
    }

    public static String item(String parent) {
        return parent + "[]";
    }

    public static String key(String parent) {
        return parent + "{key}";
    }

    public static String value(String parent) {
        return parent + "{value}";
    }
}
