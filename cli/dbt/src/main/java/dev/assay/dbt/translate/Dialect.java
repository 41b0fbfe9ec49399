package dev.assay.dbt.translate;

import dev.assay.engine.duckdb.TypedSelect;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.text.Edits;
import dev.assay.sql.text.Token;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Modifier;
import dev.assay.sql.tree.Part;
import dev.assay.sql.tree.Query;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds what DuckDB would take from another warehouse's SQL and mean otherwise. What has one right translation gets it,
 * and all of it is named.
 */
public final class Dialect {
    private static final String WHOLE = "(TINY|SMALL|BIG)INT|INTEGER";
    private static final Set<Adapter> STRICT_WITH_NULL = EnumSet.of(Adapter.SNOWFLAKE, Adapter.BIGQUERY, Adapter.TRINO);
    private static final Set<Adapter> LAKES =
            EnumSet.of(Adapter.REDSHIFT, Adapter.SNOWFLAKE, Adapter.BIGQUERY, Adapter.SPARK, Adapter.TRINO);
    private static final List<Trap> TRAPS = List.of(
            new Trap("concat", LAKES, "skips NULLs here, and gave NULL there"),
            new Trap("greatest|least", STRICT_WITH_NULL, "skips NULLs here, and gave NULL there"),
            new Trap("regexp_replace", LAKES, "replaces only the first match here, unless it is given 'g'"),
            new Trap("regexp_extract", LAKES, "gives the whole match here, and empty text where there is none"),
            new Trap(
                    "regexp_full_match",
                    EnumSet.of(Adapter.POSTGRES, Adapter.REDSHIFT),
                    "(the operator ~) must match the whole text here; regexp_matches looks anywhere"),
            new Trap("log", EnumSet.of(Adapter.BIGQUERY, Adapter.SPARK, Adapter.SQLSERVER), "has the base 10 here"),
            new Trap("dayofweek", EnumSet.of(Adapter.SPARK, Adapter.TRINO), "counts from Sunday as 0 here"),
            new Trap(
                    "date_part",
                    EnumSet.of(Adapter.BIGQUERY, Adapter.SPARK),
                    "(EXTRACT) counts weekdays from Sunday as 0 here, and weeks as ISO 8601 does"),
            new Trap("avg", EnumSet.of(Adapter.REDSHIFT, Adapter.SQLSERVER), "of integers has a fraction here"),
            new Trap(
                    "avg", EnumSet.of(Adapter.POSTGRES, Adapter.SNOWFLAKE), "gives a double here, of about 16 digits"));

    private final Adapter adapter;
    private final Set<String> findings = new LinkedHashSet<>();

    private record Trap(String functions, Set<Adapter> adapters, String meaning) {}

    public Dialect(Adapter adapter) {
        this.adapter = adapter;
    }

    public List<String> findings() {
        return List.copyOf(findings);
    }

    /** What shows in the text alone. */
    public String respelt(String sql) {
        if (adapter == Adapter.DUCKDB) {
            return sql;
        }
        Edits edits = new Edits(sql);
        for (int i = 0; i < edits.code().size(); i++) {
            Token token = edits.code().get(i);
            boolean cast = (edits.has(i - 1, ":") || (edits.has(i - 1, "as") && edits.has(i + 1, ")")))
                    && !edits.has(i + 1, "(");
            if (cast && (token.is("numeric") || token.is("decimal"))) {
                edits.replace(i, i, adapter.bareDecimal());
                findings.add("A cast to " + token.name() + " would keep three decimals here, so it is now to "
                        + adapter.bareDecimal() + ".");
            } else if (cast && token.is("float") && adapter.floatIsDouble()) {
                edits.replace(i, i, "double");
                findings.add("A float has four bytes here, so a cast to it is now to double.");
            } else if (token.is("desc")
                    && adapter.nullIsGreatest()
                    && !edits.has(i + 1, "nulls")
                    && !edits.has(i - 1, ".")
                    && !edits.has(i - 1, "as")) {
                edits.insertAfter(i, " nulls first");
                findings.add("DESC puts NULLs last here, so it now says NULLS FIRST.");
            }
        }
        return edits.result();
    }

    /** @param typed binds some SQL to the tables as the warehouse had them */
    public String withWholeDivision(String sql, Function<String, TypedSelect> typed) {
        if (adapter == Adapter.DUCKDB || Token.code(sql).stream().noneMatch(token -> token.is("/"))) {
            return sql;
        }
        TypedSelect plain = typed.apply(sql);
        List<Call.Function> written = divisions(plain.parsed().query());
        String probe = withWholeSums(sql, plain);
        TypedSelect select = probe.equals(sql) ? plain : typed.apply(probe);
        List<Call.Function> probed = divisions(select.parsed().query());
        Edits edits = new Edits(sql);
        List<String> left = new ArrayList<>();
        for (int i = 0; i < written.size(); i++) {
            List<String> types =
                    probed.get(i).arguments().stream().map(select::typeOf).toList();
            if (adapter.dividesWhole() && types.stream().allMatch(type -> type.matches(WHOLE))) {
                int index = edits.indexOf(written.get(i)).orElseThrow();
                edits.replace(index, index, "//");
                findings.add("A division of integers has a fraction here, so it is now //, which drops that.");
            } else if (types.contains("") && (adapter.dividesWhole() || adapter == Adapter.OTHER)) {
                left.add("A division may be of integers, and has a fraction here. If it had none, write //.");
            } else if (types.contains("DECIMAL") && !types.contains("DOUBLE")) {
                left.add("A division of decimals gives a double here, of about 16 digits.");
            }
        }
        // A quotient that has become whole may be divided in turn.
        if (!edits.result().equals(sql)) {
            return withWholeDivision(edits.result(), typed);
        }
        findings.addAll(left);
        return sql;
    }

    /** DuckDB's sum of any integers is a HUGEINT. A count, which is a BIGINT, stands in where the warehouse's is whole. */
    private String withWholeSums(String sql, TypedSelect select) {
        Edits edits = new Edits(sql);
        select.parsed()
                .query()
                .walk(Call.class)
                .filter(call -> call.name().equals("sum") && call.arguments().size() == 1)
                .filter(call -> select.typeOf(call.arguments().get(0))
                        .matches(adapter == Adapter.POSTGRES ? "SMALLINT|INTEGER" : WHOLE + "|HUGEINT"))
                .flatMap(call -> edits.indexOf(call).stream())
                .forEach(index -> edits.replace(index, index, "count"));
        return edits.result();
    }

    public void nameTraps(ParsedSelect select) {
        select.query()
                .walk(Call.class)
                .forEach(call -> TRAPS.stream()
                        .filter(trap ->
                                trap.adapters().contains(adapter) && call.name().matches(trap.functions()))
                        .forEach(trap -> findings.add(call.name() + " " + trap.meaning() + ".")));
        Stream<Part.Order> deciding = Stream.concat(
                select.query()
                        .walk(Call.class)
                        .flatMap(call -> call.children().stream())
                        .filter(Part.Order.class::isInstance)
                        .map(Part.Order.class::cast),
                select.query()
                        .walk(Query.class)
                        .filter(query -> query.modifiers().stream().anyMatch(Modifier.Limit.class::isInstance))
                        .flatMap(query -> query.modifiers().stream())
                        .flatMap(modifier -> modifier.walkShallow(Part.Order.class)));
        if (adapter.nullIsLeast()
                && deciding.anyMatch(
                        order -> !order.descending() && !order.nullOrder().contains("NULLS"))) {
            findings.add("An ascending ORDER BY puts NULLs last here. Where it may meet one, add NULLS FIRST.");
        }
    }

    private static List<Call.Function> divisions(Query query) {
        return query.walk(Call.Function.class)
                .filter(call -> call.name().equals("/"))
                .toList();
    }
}
