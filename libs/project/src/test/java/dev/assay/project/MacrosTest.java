package dev.assay.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.Project;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MacrosTest extends CompilerTest {
    private static final String MACROS = """
            -- Money; and more
            CREATE MACRO plus(a, b := 2) AS a + b;
            create or replace function "Twice"(x) as plus(x, b := x); -- nested
            CREATE MACRO one() AS 1;
            CREATE MACRO among(x, l) AS x IN l;
            CREATE MACRO odds() AS [1, 3];
            CREATE MACRO shift(l, n) AS list_transform(l, e -> e + n);
            CREATE MACRO shadowed(e) AS list_transform([e, 7], e -> e + 1);
            CREATE MACRO each_of(l, n) AS [e * n FOR e IN l IF e > n];
            CREATE MACRO field(p) AS p.f;
            CREATE MACRO loud(p) AS p.upper();
            CREATE MACRO picked(j) AS j -> '$.k';
            CREATE MACRO total(x) AS sum(x);
            CREATE MACRO lookup(k) AS (SELECT max(e) FROM silver.u WHERE a = k);
            CREATE MACRO looked_up(a) AS lookup(a + 2);
            CREATE MACRO days(n) AS DATE '2026-01-01' + INTERVAL (n) DAY;
            CREATE MACRO lines() AS 'x\\
            y;';
            CREATE MACRO above(n := 0) AS TABLE
              WITH big AS (FROM silver.u WHERE a > n)
              SELECT a, twice(e) AS e FROM big
            """;

    private static Project project(String macros, String model) {
        return TestProjects.of("macros/m.sql", macros, "gold/x.sql", model);
    }

    @Test
    void anExpansionMeansWhatDuckDbsOwnMacroMeans() throws SQLException {
        // DuckDB itself cannot keep that one's parameter apart from the column.
        projects.run(MACROS.replaceFirst("CREATE MACRO looked_up.*", ""));
        for (String model : List.of(
                "SELECT plus(a) * 2, plus(a, b := -b), 10 - TWICE(a - 1), plus(plus(1), b => plus(b)) FROM silver.t",
                "SELECT 'é€', /* plus(1) */ 'plus(1)',\u00a0plus(a) AS plus FROM silver.t plus(a, b, s)",
                "SELECT among(a, [1, 0]), a IN odds(), odds()[2], shift([a, b], b), shadowed(a) FROM silver.t",
                "SELECT each_of([a, b, 9], b), field({f: a}), loud(s), picked('{\"k\": 1}'), days(a), lines() FROM silver.t",
                "SELECT one(), total(a), count(*) FROM silver.t GROUP BY one()",
                "SELECT a FROM silver.t ORDER BY one(), -a",
                "SELECT CASE plus(a) WHEN 3 THEN 'x' WHEN 5 THEN 'y' END, (plus(a)), plus(a)::VARCHAR FROM silver.t",
                "SELECT lookup(t.a), lookup(lookup(t.a) / 10), lookup(3) FROM silver.t ORDER BY t.a",
                "SELECT shift(shift([a], 1), 2), INTERVAL ((plus(a))) DAY, days(plus(a)) FROM silver.t",
                "SELECT x.e FROM above(n := 1) x JOIN above() y USING (a) ORDER BY 1",
                "FROM above((SELECT min(w.a) FROM silver.u w)) ORDER BY 1")) {
            assertThat(projects.rows(projects.sql(project(MACROS, model), null)))
                    .as(model)
                    .isNotEmpty()
                    .isEqualTo(projects.rows(model));
        }
    }

    @Test
    void aParameterIsNotTakenForAColumnOfAnInnerMacro() throws SQLException {
        assertThat(projects.rows(projects.sql(project(MACROS, "SELECT looked_up(1)"), null)))
                .containsExactly("30");
    }

    @Test
    void randomMacrosMeanWhatDuckDbsOwnDo() throws SQLException {
        Random random = new Random(20_260_821);
        for (int round = 0; round < 40; round++) {
            StringBuilder macros = new StringBuilder();
            for (int defined = 0; defined < 3; defined++) {
                macros.append("CREATE OR REPLACE MACRO m%s(b, a := %s) AS %s;\n"
                        .formatted(defined, random.nextInt(5) - 2, expression(random, 2, defined)));
            }
            String model =
                    "SELECT m2(%s), %s FROM silver.t".formatted(expression(random, 1, 2), expression(random, 2, 3));
            projects.run(macros.toString());
            assertThat(projects.rows(projects.sql(project(macros.toString(), model), null)))
                    .as("%s%s", macros, model)
                    .isEqualTo(projects.rows(model));
        }
    }

    /** With no brackets of its own, so that precedence shows. */
    private static String expression(Random random, int depth, int macros) {
        if (depth == 0) {
            return List.of("a", "b", "A", "\"b\"", "3::BIGINT", "-1::BIGINT").get(random.nextInt(6));
        }
        List<String> forms = new ArrayList<>(List.of(
                "%s + %s",
                "%s - %s",
                "%s * %s %% 7",
                "- %s // %s",
                "CASE WHEN %s > 0 THEN %s ELSE 2 END",
                "coalesce(%s, -- c\n %s)"));
        for (int each = 0; each < macros; each++) {
            forms.addAll(List.of("m" + each + "(%s, a := %s)", "m" + each + "(%s) - %s"));
        }
        return forms.get(random.nextInt(forms.size()))
                .formatted(expression(random, depth - 1, macros), expression(random, depth - 1, macros));
    }

    @Test
    void aModelKeepsItsLinesAndAnUnnamedColumnItsName() {
        assertThat(projects.sql(
                        project(MACROS, "SELECT plus(\n  a, -- why\n  1\n) AS p,\n  one()\nFROM silver.t\n"), null))
                .isEqualTo("SELECT ((a) + (1))\n\n\n AS p,\n  (1) AS \"one()\"\nFROM silver.t\n");
    }

    @Test
    void howAFileIsSavedAndCommentedChangesNoModel() {
        String model = "SELECT lines(), twice(e) FROM above()";
        String resaved = "\uFEFF" + MACROS.replace("a + b", "a /* sum */\n + b").replace("\n", "\r\n");

        assertThat(projects.sql(project(resaved, model), null)).isEqualTo(projects.sql(project(MACROS, model), null));
        assertThat(projects.sql(project(MACROS, "SELECT\u00a0 1 -- one()"), null))
                .isEqualTo("SELECT\u00a0 1 -- one()");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            plus()                        | plus(a, b := 2) needs a value for a
            plus(1, 2, 3)                 | too many arguments
            plus(1, c := 2)               | has no parameter c
            plus(1, a := 2)               | is given a twice
            plus(b := 1, 2)               | named arguments
            a.plus()                      | Call it plainly
            (a).plus()                    | Call it plainly
            total(a) OVER ()              | Call it plainly
            total(DISTINCT a)             | Call it plainly
            plus(COLUMNS(*))              | one value
            above()                       | gives a table
            (FROM plus(1))                | gives a value
            lookup(b)                     | as in t.b
            looked_up(b)                  | as in t.b
            lookup(u.a)                   | has a table named u too
            lookup(count(*))              | over the rows of its own query
            shift([1], e)                 | lambda whose parameter is named e
            (WITH big AS (SELECT 1) FROM above((FROM big))) | has a table named big too
            plus({{ var('x') }})          | Assay runs no Jinja
            """)
    void aWrongCallIsRefusedOnItsLine(String call, String message) {
        assertThat(projects.errors(project(MACROS, "SELECT\n" + call + "\nFROM silver.t")))
                .startsWith("gold/x.sql:2: error")
                .contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            DROP TABLE x;                                         | nothing but macros
            CREATE MACRO ok() AS 2;                               | defined at macros/m.sql:1 too
            CREATE MACRO lower(x) AS x;                           | would hide it
            CREATE MACRO coalesce(x) AS x;                        | would hide it
            CREATE MACRO surrogate_key(x) AS x;                   | would hide it
            CREATE MACRO f(x) AS g(x); CREATE MACRO g(x) AS f(x); | f calls g calls f
            CREATE MACRO f(x, x) AS x;                            | Two parameters
            CREATE MACRO f(x INT) AS x;                           | CAST it in the body
            CREATE MACRO f(x :=                                   | AS and a body
            CREATE MACRO f(amount) AS amuont;                     | Did you mean amount?
            CREATE MACRO f(x := y) AS x;                          | y is no parameter
            CREATE MACRO f(x) AS x +;                             | syntax error
            CREATE MACRO f(x) AS x, 1;                            | one expression
            CREATE MACRO f(x) AS x) FROM (SELECT 1;               | one expression
            CREATE MACRO f() AS 1 CREATE MACRO g() AS 2           | semicolon
            CREATE MACRO f() AS getenv('HOME');                   | not allowed
            CREATE MACRO f() AS TABLE FROM read_csv('x.csv');     | not allowed
            CREATE MACRO f() AS TABLE DELETE FROM silver.t;       | Only one SELECT
            CREATE MACRO f() AS var('nope');                      | no variable nope
            """)
    void aWrongMacroIsRefusedThoughNothingCallsIt(String macro, String message) {
        assertThat(projects.errors(project("CREATE MACRO ok() AS 1;\n" + macro, "SELECT 1")))
                .startsWith("macros/m.sql:2: error")
                .hasLineCount(1)
                .contains(message);
    }

    @Test
    void anErrorInABodyHasItsOwnLine() {
        assertThat(projects.errors(project("\nCREATE MACRO f(x)\nAS\n  x +\n  y;", "SELECT 1")))
                .startsWith("macros/m.sql:5: error");
    }

    @Test
    void manyLargeExpansionsAreRefusedToo() {
        List<Project.File> files = new ArrayList<>(
                List.of(new Project.File("macros/m.sql", "CREATE MACRO big() AS '" + "x".repeat(190_000) + "'")));
        IntStream.range(0, 110).forEach(n -> files.add(new Project.File("gold/m" + n + ".sql", "SELECT big() AS b")));

        assertThat(projects.errors(new Project(files))).contains("over 20 million characters");
    }

    @Test
    @Timeout(20)
    void macrosThatDoubleAreRefusedEarly() {
        String macros = "CREATE MACRO d0(x) AS x + x;"
                + IntStream.range(1, 40)
                        .mapToObj(n -> "CREATE MACRO d%s(x) AS d%2$s(d%2$s(x));".formatted(n, n - 1))
                        .collect(Collectors.joining());

        assertThat(projects.errors(project(macros, "SELECT 1"))).contains("grows by over 200,000 characters");
        assertThat(projects.errors(project(MACROS, "SELECT " + "twice(".repeat(60) + "1" + ")".repeat(60))))
                .contains("grows by over 200,000 characters");
    }
}
