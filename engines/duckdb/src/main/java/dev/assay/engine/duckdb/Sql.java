package dev.assay.engine.duckdb;

import java.util.Collection;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The only ways in which a name or a value enters SQL. */
public final class Sql {
    private Sql() {}

    public static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String text(String value) {
        String quoted = "'" + value.replace("'", "''") + "'";
        // DuckDB's parser would take a NUL for the end of the statement.
        return value.indexOf('\0') < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
    }

    static String names(Collection<String> names) {
        return join(names, Sql::name);
    }

    static String texts(Collection<String> values) {
        return join(values, Sql::text);
    }

    static <T> String join(Collection<T> items, Function<T, String> toSql) {
        return items.stream().map(toSql).collect(Collectors.joining(", "));
    }

    /** True if the test is of any item; false of none. */
    static <T> String any(Collection<T> items, Function<T, String> test) {
        return items.stream().map(item -> " OR " + test.apply(item)).collect(Collectors.joining("", "(false", ")"));
    }
}
