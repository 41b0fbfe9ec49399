package dev.assay.engine.spark.dialect;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The only ways in which a name or a value enters Spark's SQL. */
public final class Sql {
    private Sql() {}

    public static String name(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    public static String text(String value) {
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'").replace("\0", "\\u0000") + "'";
    }

    public static <T> String list(Iterable<T> items, Function<T, String> toSql) {
        List<String> each = new ArrayList<>();
        items.forEach(item -> each.add(toSql.apply(item)));
        return String.join(", ", each);
    }

    public static String list(int count, IntFunction<String> toSql) {
        return IntStream.range(0, count).mapToObj(toSql).collect(Collectors.joining(", "));
    }

    public static String array(List<String> texts) {
        return "CAST(array(" + list(texts, Sql::text) + ") AS ARRAY<STRING>)";
    }
}
