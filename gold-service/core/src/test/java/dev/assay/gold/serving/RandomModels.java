package dev.assay.gold.serving;

import java.util.List;
import java.util.Random;

/** Writes SELECTs of a number k that joins, a text g that groups, and a value v. None depends on the order of rows. */
final class RandomModels {
    private final Random random;
    private final List<String> tables;
    private int names;

    /** @param tables each with those three columns */
    RandomModels(Random random, List<String> tables) {
        this.random = random;
        this.tables = tables;
    }

    String select(int depth) {
        String from = relation(depth - 1);
        return switch (random.nextInt(13)) {
            case 0 ->
                "SELECT * FROM %s WHERE %s"
                        .formatted(from, any("v > 2", "g <> 'a' OR k IS NULL", "k % 2 = 0 AND v < 8"));
            case 1 ->
                "SELECT %s AS k, %s AS g, v FROM %s"
                        .formatted(any("k // 2", "coalesce(k, 1)", "v"), any("upper(g)", "g", "'x'"), from);
            case 2, 3 ->
                "SELECT %s, %s::BIGINT AS v FROM %s GROUP BY ALL%s"
                        .formatted(
                                any("k, g", "k, min(g) AS g", "max(k) AS k, g"),
                                any("sum(v)", "count(DISTINCT v)", "quantile_disc(v, 0.5)", "max(v)"),
                                from,
                                any("", " HAVING count(*) < 3"));
            case 4 ->
                any("SELECT DISTINCT k, g, v % 2 AS v FROM ", "SELECT DISTINCT ON (k) k, g, v FROM ") + from
                        + " ORDER BY k, g, v";
            case 5 ->
                any(
                                "SELECT k, g, (sum(v) OVER (PARTITION BY k ORDER BY v))::BIGINT AS v FROM %s",
                                "FROM %s QUALIFY rank() OVER (PARTITION BY k ORDER BY v DESC) = 1",
                                "SELECT k, g, count(*) OVER (PARTITION BY g, k) AS v FROM %s QUALIFY max(k) OVER (PARTITION BY g) > 1",
                                "SELECT k, g, sum(v)::BIGINT AS v FROM %s GROUP BY k, ROLLUP (g)")
                        .formatted(from);
            case 6 ->
                "FROM %s %s FROM %s"
                        .formatted(
                                from,
                                any("UNION ALL", "UNION ALL", "UNION", "EXCEPT ALL", "UNION ALL BY NAME"),
                                relation(depth - 1));
            case 7 -> {
                String cte = "c" + names++;
                yield "WITH %1$s AS (FROM %2$s) SELECT a.k, b.g, a.v - b.v AS v FROM %1$s a LEFT JOIN %1$s b ON a.k = b.k + 1"
                        .formatted(cte, from);
            }
            case 8 ->
                "SELECT a.* FROM %s a %s JOIN %s b ON %s"
                        .formatted(from, any("SEMI", "ANTI"), relation(depth - 1), condition("a", "b"));
            case 9 ->
                "SELECT k, b.g, a.v FROM %s a %s JOIN %s b USING (k)".formatted(from, joinType(), relation(depth - 1));
            case 10 ->
                "SELECT %s AS k, c.g, a.v FROM %s a %s JOIN %s b ON %s %s JOIN %s c ON b.v = c.k"
                        .formatted(
                                any("a.k", "b.k", "c.v"),
                                from,
                                joinType(),
                                relation(0),
                                condition("a", "b"),
                                joinType(),
                                relation(0));
            default ->
                "SELECT %s AS k, %s AS g, %s AS v FROM %s a %s JOIN %s b ON %s"
                        .formatted(
                                any("a.k", "b.k", "coalesce(a.k, b.k)", "a.v"),
                                any("a.g", "b.g", "a.g || b.g"),
                                any("a.v", "a.v + coalesce(b.v, 0)"),
                                from,
                                joinType(),
                                relation(depth - 1),
                                condition("a", "b"));
        };
    }

    private String relation(int depth) {
        return depth <= 0 || random.nextInt(4) == 0
                ? tables.get(random.nextInt(tables.size()))
                : "(" + select(depth) + ")";
    }

    private String joinType() {
        return any("INNER", "LEFT", "LEFT", "RIGHT", "FULL");
    }

    private String condition(String left, String right) {
        return any(
                        "%1$s.k = %2$s.k",
                        "%2$s.k IS NOT DISTINCT FROM %1$s.k",
                        "%1$s.k + 1 = %2$s.k",
                        "%1$s.k = %2$s.k AND %1$s.v >= %2$s.v")
                .formatted(left, right);
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
