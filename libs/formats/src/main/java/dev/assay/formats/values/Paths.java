package dev.assay.formats.values;

import dev.assay.contracts.model.Column;

/** How a reason for rejection names a part of a nested column: {@code address.zip}, {@code lines[].sku}. */
public final class Paths {
    private Paths() {}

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
