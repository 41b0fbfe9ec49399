package dev.assay.sql.tree;

/** Compares names as DuckDB does: it ignores the case of ASCII letters only. */
public final class Identifiers {
    private Identifiers() {}

    public static String key(String name) {
        StringBuilder key = new StringBuilder();
        name.chars().forEach(c -> key.append((char) (c < 128 ? Character.toLowerCase(c) : c)));
        return key.toString();
    }

    public static boolean same(String name, String other) {
        return key(name).equals(key(other));
    }
}
