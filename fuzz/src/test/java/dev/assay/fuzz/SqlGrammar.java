package dev.assay.fuzz;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells a SELECT, with each byte as a choice. Changing a SELECT's letters would seldom get past DuckDB's parser. */
final class SqlGrammar {
    private static final int DEEPEST = 4;
    private static final Pattern HOLE = Pattern.compile("<([a-z]+)>");

    /** The first of each ends soonest. Every relation has the columns of silver.t, so that most names bind. */
    private static final Map<String, List<String>> RULES = Map.of(
            "query", choices("""
                    SELECT a, b, p FROM silver.t
                    SELECT <value> AS a, <value> AS b, <value> AS p FROM <from> <tail>
                    SELECT <value> AS a, <value> AS b, p FROM <from> <tail>
                    SELECT <value> AS b, p, <value> AS a FROM <from> <tail>
                    SELECT <star> FROM <from> <tail>
                    SELECT DISTINCT ON (<value>) a, <value> AS b, p FROM <from> <tail>
                    SELECT sum(<value>) AS a, <value> AS b, p FROM <from> GROUP BY ALL HAVING min(<value>) > 0
                    SELECT max(<value>) FILTER (<test>) AS a, b, p FROM <from> GROUP BY <groups>
                    (<query>) <operation> (<query>)
                    WITH c AS (<query>) SELECT <star> FROM c x <tail>
                    WITH c(b, a) AS MATERIALIZED (<query>) SELECT <value> AS a, b, p FROM c x <tail>
                    WITH RECURSIVE c AS ((<query>) UNION (SELECT b, a, p FROM c WHERE <test>)) FROM c
                    FROM <from> PIVOT (sum(<value>) FOR b IN (1 AS a, 2 AS b) GROUP BY p)
                    SELECT <value> AS a, v AS b, p FROM (FROM <from> UNPIVOT (v FOR k IN (b))) x
                    SELECT box.*, p FROM silver.t x <tail>
                    SELECT unnest(<struct>), p FROM <from>
                    SELECT unnest(<list>) AS a, b, p FROM <from>
                    """),
            "from", choices("""
                    silver.t x
                    (<query>) x
                    (<query>) x(b, a)
                    silver.t x(p, a, b)
                    <from> <join> JOIN (SELECT a AS m, b AS n FROM silver.u) y ON m = <value>
                    <from> <join> JOIN (SELECT a, b AS n FROM silver.u) y USING (a)
                    <from> NATURAL <join> JOIN (<query>) y
                    <from> ASOF JOIN (SELECT b AS n FROM silver.u) y ON x.b >= n
                    <from>, LATERAL (SELECT <value> AS n WHERE <test>) y
                    <from>, unnest(<list>) y(n)
                    (VALUES (1, 2, 3)) x(a, b, p)
                    """),
            "value", choices("""
                    <column>
                    <column>
                    1
                    NULL
                    <value> + <value>
                    coalesce(<value>, <value>)
                    (<value>)::INTEGER
                    CASE WHEN <test> THEN <value> ELSE <value> END
                    CASE <value> WHEN 1 THEN <value> END
                    (SELECT max(<value>) FROM silver.u WHERE <test>)
                    (SELECT <value>)
                    (SELECT min(q.a) FROM (<query>) q)
                    sum(<value>) OVER (PARTITION BY <value> ORDER BY <value>)
                    (<struct>).a
                    (<struct>)['b']
                    (<list>)[1]
                    list_sum(<list>)
                    list_reduce(<list>, lambda a, i: a + <value>)
                    (<value>).abs()
                    greatest(*COLUMNS('^[ab]$'))
                    length(x::VARCHAR)
                    """),
            "column", choices("a\nb\np\nx.a\nx.b\nA\n#2\nbox.a\nn"),
            "struct", choices("""
                    {a: b, b: a}
                    box
                    {a: <value>, b: <value>}
                    struct_update(<struct>, a := <value>)
                    CASE WHEN <test> THEN <struct> ELSE <struct> END
                    (<struct>)::STRUCT(b BIGINT, a BIGINT)
                    ([<struct>, <struct>])[2]
                    (SELECT <struct>)
                    """),
            "list", choices("""
                    [a, b]
                    items
                    [<value>, <value>]
                    [b + <value> FOR b IN <list> IF <test>]
                    list_transform(<list>, a -> a + <value>)
                    ARRAY(SELECT <value> FROM silver.u ORDER BY 1)
                    """),
            "test", choices("""
                    b > 1
                    <value> > <value>
                    <value> IS NULL
                    <value> IN (1, <value>)
                    <value> IN (SELECT <value> FROM silver.u)
                    EXISTS (FROM silver.u WHERE <test>)
                    <value> BETWEEN 1 AND <value>
                    (<test>) OR NOT (<test>)
                    (<value>)::VARCHAR LIKE '1%'
                    """),
            "star", choices("""
                    *
                    x.*
                    * REPLACE (<value> AS a)
                    * RENAME (a AS b, b AS a)
                    * EXCLUDE (a), <value> AS a
                    COLUMNS('^[abp]$') + <value>
                    COLUMNS(c -> length(c) = 1)
                    """),
            "tail", choices("""
                    WHERE true
                    WHERE <test>
                    QUALIFY rank() OVER (PARTITION BY <value> ORDER BY <value>) = 1
                    ORDER BY <value>
                    ORDER BY ALL LIMIT 2
                    """));

    private static final Map<String, List<String>> WORDS = Map.of(
            "join", List.of("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"),
            "operation", List.of("UNION ALL", "UNION", "UNION ALL BY NAME", "EXCEPT", "INTERSECT"),
            "groups", List.of("b, p", "2, 3", "ROLLUP (p, b)", "GROUPING SETS ((p), (b))"));

    private final ByteArrayInputStream choices;

    private SqlGrammar(byte[] choices) {
        this.choices = new ByteArrayInputStream(choices);
    }

    static String select(byte[] choices) {
        return new SqlGrammar(choices).spell("query", 0);
    }

    private String spell(String rule, int depth) {
        List<String> options = RULES.getOrDefault(rule, WORDS.get(rule));
        int choice = depth > DEEPEST ? 0 : Math.max(0, choices.read()) % options.size();
        return HOLE.matcher(options.get(choice))
                .replaceAll(hole -> Matcher.quoteReplacement(spell(hole.group(1), depth + 1)));
    }

    private static List<String> choices(String lines) {
        return lines.lines().toList();
    }
}
