package dev.assay.gold.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.assay.api.maintenance.Verification;
import dev.assay.api.serving.ServedCopy;
import dev.assay.api.serving.ServedCopy.State;
import dev.assay.core.Cancellation;
import dev.assay.core.Folders;
import dev.assay.core.TableName;
import dev.assay.tables.Descriptions;
import dev.assay.tables.RenameLog;
import dev.assay.tables.TableTransaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServingCopiesIT {
    private static ServedLake served;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, SQLException {
        served = new ServedLake(folder);
    }

    @AfterAll
    static void stop() {
        served.close();
    }

    @Test
    void descriptionsAreCommentsToTheLetterUntilTheyGo() {
        TableName table = TableName.parse("gold.described");
        String words = "It's \"so\"; -- :x ? {fn} \\\nand 東京";
        String comments = """
                SELECT obj_description('gold.described'::regclass) UNION ALL SELECT col_description('gold.described'::regclass, 1)
                """;
        served.publish("gold.described", "SELECT 1 AS \"A \"\"b\"");

        for (Descriptions descriptions : List.of(new Descriptions(words, Map.of("a \"b", "x\0y")), Descriptions.NONE)) {
            try (TableTransaction transaction = served.lake.begin(table)) {
                transaction.describe(descriptions);
                transaction.publish(Map.of());
            }
            assertThat(served.sync("gold.described").get(0).problem()).isNull();
            assertThat(served.read(comments))
                    .containsExactly(descriptions.table(), descriptions.table() == null ? null : "x y");
        }
    }

    /** A value in DuckDB's SQL, and the same in PostgreSQL's. */
    private record Twins(String duck, String postgres) {}

    @Test
    void everyValueArrivesExactly() {
        List<Twins> values = List.of(
                new Twins("''", "''::text"),
                new Twins("NULL::VARCHAR", "NULL::text"),
                new Twins(
                        "'a,\"b\"' || chr(13) || chr(10) || '\\.' || chr(10) || '\\N 東京😀'",
                        "E'a,\"b\"\\r\\n\\\\.\\n\\\\N 東京😀'::text"),
                new Twins("true", "true"),
                new Twins("(-2147483648)::INTEGER", "(-2147483648)::integer"),
                new Twins("9223372036854775807", "9223372036854775807"),
                new Twins(
                        "'12345678901234567890123456789012.345678'::DECIMAL(38,6)",
                        "12345678901234567890123456789012.345678::numeric(38,6)"),
                new Twins("0.1::DOUBLE + 0.2::DOUBLE", "0.1::float8 + 0.2::float8"),
                new Twins("'5e-324'::DOUBLE", "'5e-324'::float8"),
                new Twins("-('nan'::DOUBLE)", "'NaN'::float8"),
                new Twins("'-inf'::FLOAT", "'-Infinity'::real"),
                new Twins("'1.1'::FLOAT", "1.1::real"),
                new Twins("DATE '0044-03-15 (BC)'", "DATE '0044-03-15 BC'"),
                new Twins("DATE 'infinity'", "DATE 'infinity'"),
                new Twins("DATE '0001-02-03'", "DATE '0001-02-03'"),
                new Twins("TIME '23:59:59.999999'", "TIME '23:59:59.999999'"),
                new Twins("TIMESTAMP '2026-03-29 02:30:00.000001'", "TIMESTAMP '2026-03-29 02:30:00.000001'"),
                new Twins("TIMESTAMPTZ '2026-03-01 01:30:00.5+03'", "TIMESTAMPTZ '2026-02-28 22:30:00.5+00'"),
                new Twins("'\\x00\\xFFa'::BLOB", "'\\x00ff61'::bytea"),
                new Twins("''::BLOB", "''::bytea"),
                new Twins("[]::INTEGER[]", "'[]'::jsonb"),
                new Twins("NULL::STRUCT(a INTEGER)", "NULL::jsonb"),
                new Twins("[[1, NULL], [], NULL]", "'[[1, null], [], null]'::jsonb"),
                new Twins(
                        "{'a \"b': 12345678901234567.89, small: '-.05'::DECIMAL(2,2), s: '\\u0000\"', n: ['nan'::DOUBLE, 1e300], o: NULL::STRUCT(x DATE)}",
                        "'{\"a \\\"b\": 12345678901234567.89, \"small\": -0.05, \"s\": \"\\\\u0000\\\"\", \"n\": [\"nan\", 1e300], \"o\": null}'::jsonb"),
                new Twins(
                        "MAP {2: [{d: DATE '2026-01-02'}], 1: NULL}",
                        "'{\"1\": null, \"2\": [{\"d\": \"2026-01-02\"}]}'::jsonb"));
        StringBuilder select = new StringBuilder("SELECT 1 AS \"Odd \"\"name\"\" :x ? {fn} <y>\"");
        for (int i = 0; i < values.size(); i++) {
            select.append(", ").append(values.get(i).duck()).append(" AS c").append(i);
        }

        assertThat(served.serve("platinum.select", select.toString()).problem()).isNull();

        for (int i = 0; i < values.size(); i++) {
            String shown = "SELECT pg_typeof(%1$s) || ' ' || quote_nullable(%1$s) FROM platinum.select";
            assertThat(served.read(shown.formatted("c" + i)))
                    .isEqualTo(served.read(shown.formatted(values.get(i).postgres())));
        }
        assertThat(served.read(
                        "SELECT attname FROM pg_attribute WHERE attrelid = 'platinum.select'::regclass AND attnum = 1"))
                .containsExactly("Odd \"name\" :x ? {fn} <y>");
        assertThat(Folders.children(served.settings.scratch())).isEmpty();
    }

    @Test
    void aCopyThatWasEditedOrIsOldIsFound() {
        TableName table = TableName.parse("gold.checked");
        served.serve("gold.checked", "SELECT range // 2 AS \"a :b\", [range] AS l, 'nan'::DOUBLE AS x FROM range(4)");
        assertThat(verified(table).status()).isEqualTo(Verification.Status.OK);

        served.gold.useHandle(handle -> handle.execute("UPDATE gold.checked SET x = 1 WHERE l = '[0]'"));
        assertThat(verified(table).detail())
                .isEqualTo("it lacks 1 of its table's rows, and has 1 that the table has not");

        served.publish("gold.checked", "SELECT 1 AS n");
        assertThat(verified(table).status()).isEqualTo(Verification.Status.BEHIND);
        served.sync("gold.checked");
        assertThat(verified(table).status()).isEqualTo(Verification.Status.OK);
    }

    @Test
    void aLargeCopyTakesOnlyTheDifferenceAndIsMendedIfItLacksARowThatGoes() {
        String rows = "SELECT nullif(range // 2, 0) AS n, [n] AS l, 'nan'::DOUBLE AS \"x ?\" FROM range(%d, 3000)";
        TableName table = TableName.parse("gold.large");
        served.serve("gold.large", rows.formatted(0));

        served.serve("gold.large", rows.formatted(3) + " UNION ALL SELECT 7, NULL, 1");
        assertThat(served.read("SELECT count(*) FROM gold.large GROUP BY xmin::text ORDER BY 1"))
                .containsExactly("1", "2997");
        assertThat(verified(table).status()).isEqualTo(Verification.Status.OK);

        served.gold.useHandle(handle -> handle.execute("UPDATE gold.large SET l = '[]' WHERE n = 2"));
        served.serve("gold.large", rows.formatted(6));
        assertThat(verified(table).status()).isEqualTo(Verification.Status.OK);

        served.serve("gold.large", "SELECT l, n FROM (" + rows.formatted(0) + ")");
        served.serve("gold.large", "SELECT l, n FROM (" + rows.formatted(1) + ") UNION ALL SELECT [], 0");
        assertThat(served.read("SELECT count(DISTINCT xmin::text) FROM gold.large"))
                .containsExactly("2");
        served.serve("gold.large", "SELECT l, -n AS n FROM (" + rows.formatted(1) + ")");
        assertThat(verified(table).status()).isEqualTo(Verification.Status.OK);
    }

    private static Verification verified(TableName table) {
        return served.copies.verify(table, new Cancellation()).get(0);
    }

    @Test
    void aLoneColumnKeepsItsNullsAndEndMarks() {
        served.serve("gold.lone", "FROM (VALUES (NULL), ('\\.'), (''), ('z')) t(s)");
        assertThat(served.read("SELECT s FROM gold.lone")).containsExactly(null, "\\.", "", "z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT concat('a', chr(0)) AS note                  | column note holds a NUL
            SELECT [{s: chr(0)}] AS deep                        | column deep holds a NUL
            SELECT 1 AS "ééééééééééééééééééééééééééééééée1"     | longer than the 63 bytes
            SELECT 1 AS xmin                                    | system columns
            SELECT DATE '5000-01-01 (BC)' AS d                  | date out of range
            """)
    void whatPostgresCannotHoldIsRefusedAndTheLastCopyStays(String sql, String problem) {
        assertThat(served.serve("gold.refused", "SELECT 7 AS n").state()).isEqualTo(State.CURRENT);

        ServedCopy copy = served.serve("gold.refused", sql);

        assertThat(copy.state()).isEqualTo(State.STUCK);
        assertThat(copy.problem()).contains(problem);
        assertThat(served.read("SELECT t::text FROM gold.refused t")).containsExactly("(7)");
    }

    @Test
    void grantsAndViewsSurviveAndAViewInTheWayIsNamed() {
        served.serve("gold.shaped", "SELECT 1 AS a, 2 AS b, 3 AS c");
        served.gold.useHandle(handle -> handle.execute("GRANT SELECT ON gold.shaped TO assay_query"));
        served.analyst.useHandle(handle -> handle.execute("CREATE VIEW mine AS SELECT a FROM gold.shaped"));

        served.serve("gold.shaped", "SELECT 4 AS a, 5 AS b, 6 AS c");
        assertThat(served.read("SELECT a FROM mine")).containsExactly("4");
        served.serve("gold.shaped", "SELECT 'new' AS d, 7 AS a, 'text' AS b");
        assertThat(served.read("SELECT t::text FROM mine, gold.shaped t")).containsExactly("(7,text,new)");

        ServedCopy stuck = served.serve("gold.shaped", "SELECT 1.5 AS a");
        assertThat(stuck.state()).isEqualTo(State.STUCK);
        assertThat(stuck.version()).isEqualTo(3);
        assertThat(stuck.problem()).contains("the type of a, which is read by the view analyst.mine");
        assertThat(served.read("SELECT a FROM mine")).containsExactly("7");

        served.analyst.useHandle(handle -> handle.execute("DROP VIEW mine"));
        retryNow();
        assertThat(served.read("SELECT t::text FROM gold.shaped t")).containsExactly("(1.5)");
        assertThat(served.read("SELECT has_table_privilege('assay_query', 'gold.shaped', 'SELECT')"))
                .containsExactly("t");
    }

    @Test
    void aRenamedTablesCopyKeepsItsGrantsAndViewsWhicheverNameIsLookedAtFirst() {
        served.serve("gold.first", "SELECT 1 AS a");
        served.gold.useHandle(handle -> handle.execute("GRANT SELECT ON gold.first TO assay_query"));
        served.analyst.useHandle(handle -> handle.execute("CREATE VIEW following AS SELECT a FROM gold.first"));

        rename(1, "gold.first", "gold.second");
        assertThat(served.sync("gold.first")).isEmpty();
        rename(2, "gold.second", "gold.third");
        rename(3, "gold.third", "gold.fourth");
        served.serve("gold.fourth", "SELECT 2 AS a");
        served.serve("gold.first", "SELECT 3 AS a");
        served.copies.sweep();

        assertThat(served.read("SELECT a FROM following")).containsExactly("2");
        assertThat(served.read("SELECT has_table_privilege('assay_query', 'gold.fourth', 'SELECT')"))
                .containsExactly("t");
        assertThat(served.read("SELECT a FROM gold.first")).containsExactly("3");
        assertThat(served.copies.all()).extracting(copy -> copy.name().name()).doesNotContain("second", "third");
    }

    private static void rename(long revision, String from, String to) {
        served.lake.rename(List.of(new RenameLog.Entry(revision, TableName.parse(from), TableName.parse(to))));
        served.sources.remove(TableName.parse(from));
        served.sources.put(TableName.parse(to), TableName.parse(to));
    }

    @Test
    void aLongReaderKeepsItsVersionAndHoldsUpOnlyAChangeOfColumns() {
        String sum = "SELECT sum(n) FROM gold.busy";
        served.serve("gold.busy", "SELECT 1 AS n FROM range(3)");
        try (Handle reader = snapshot()) {
            assertThat(reader.select(sum).mapTo(Long.class).one()).isEqualTo(3);

            assertThat(served.serve("gold.busy", "SELECT 2 AS n FROM range(5)").state())
                    .isEqualTo(State.CURRENT);
            ServedCopy behind = served.serve("gold.busy", "SELECT 100 AS n, 1 AS more");

            assertThat(behind.state()).isEqualTo(State.BEHIND);
            assertThat(behind.problem()).contains("A long query", "process ");
            assertThat(reader.select(sum).mapTo(Long.class).one()).isEqualTo(3);
            assertThat(served.read(sum)).containsExactly("10");
            reader.rollback();
        }
        retryNow();
        assertThat(served.read(sum)).containsExactly("100");
    }

    @Test
    void aSnapshotFromBeforeACreationOrAChangeOfColumnsSeesAWholeVersion() {
        for (String sql : List.of("SELECT 1 AS n FROM range(4)", "SELECT 1.0 AS n, 1 AS more FROM range(4)")) {
            try (Handle reader = snapshot()) {
                assertThat(served.serve("gold.early", sql).problem()).isNull();
                assertThat(reader.select("SELECT count(n) FROM gold.early")
                                .mapTo(Long.class)
                                .one())
                        .isEqualTo(4);
                reader.rollback();
            }
        }
    }

    @Test
    void aSlowAttemptNeverOverwritesANewerVersion() {
        TableName table = TableName.parse("gold.raced");
        served.publish("gold.raced", "SELECT 1 AS n");
        CompletableFuture<Void> begun = new CompletableFuture<>();
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        ServingCopies slow = new ServingCopies(served.gold, served.lake, served.settings, () -> {
            begun.complete(null);
            goOn.join();
            return served.names();
        });
        CompletableFuture<List<ServedCopy>> first = new CompletableFuture<>();
        new Thread(() -> first.complete(slow.sync(table, new Cancellation()))).start();
        begun.join();
        served.publish("gold.raced", "SELECT 2 AS n");
        goOn.complete(null);

        assertThat(served.sync("gold.raced")).extracting(ServedCopy::version).containsExactly(2L);
        assertThat(first.join()).extracting(ServedCopy::version).containsExactly(2L);
        assertThat(served.read("SELECT n FROM gold.raced")).containsExactly("2");
    }

    @Test
    void aCopyWhoseVersionIsDeletedUnderItTakesTheNext() {
        List<TableName> both = List.of(TableName.parse("gold.ahead"), TableName.parse("gold.overtaken"));
        for (TableName table : both) {
            served.serve(table.toString(), "SELECT 1 AS n");
            served.publish(table.toString(), "SELECT 2 AS n");
        }
        served.gold.useHandle(handle -> handle.execute("""
                CREATE FUNCTION gold.wait() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
                  AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
                CREATE TRIGGER wait AFTER INSERT ON gold.ahead EXECUTE FUNCTION gold.wait()
                """));
        CompletableFuture<Map<TableName, ServedCopy>> synced = new CompletableFuture<>();

        served.gold.useTransaction(holding -> {
            holding.execute("SELECT pg_advisory_xact_lock(1)");
            new Thread(() -> synced.complete(served.copies.sync(both, new Cancellation()))).start();
            await().until(() ->
                    !served.read("SELECT pid FROM pg_locks WHERE NOT granted").isEmpty());
            served.lake.purge(both.get(1));
            served.publish("gold.overtaken", "SELECT 3 AS n");
        });

        assertThat(synced.join().values()).extracting(ServedCopy::problem).containsExactly(null, null);
        assertThat(served.read("SELECT n FROM gold.ahead UNION ALL SELECT n FROM gold.overtaken"))
                .containsExactly("2", "3");
    }

    @Test
    void anAliasFollowsItsTableAndACopyGoesWithItsModel() {
        TableName alias = TableName.parse("gold.named");
        served.sources.put(alias, TableName.parse("gold.named_v1"));
        served.serve("gold.named_v1", "SELECT 1 AS n");
        served.serve("gold.named_v2", "SELECT 'two' AS n");
        assertThat(served.read("SELECT n FROM gold.named")).containsExactly("1");
        served.analyst.useHandle(handle -> handle.execute("CREATE VIEW old AS SELECT count(*) FROM gold.named_v1"));

        served.sources.remove(TableName.parse("gold.named_v1"));
        served.sources.put(alias, TableName.parse("gold.named_v2"));

        assertThat(served.sync("gold.named_v1").get(0).problem()).contains("no longer served", "analyst.old");
        assertThat(served.read("SELECT n FROM gold.named")).containsExactly("two");
        served.analyst.useHandle(handle -> handle.execute("DROP VIEW old"));
        retryNow();
        assertThat(served.read("SELECT tablename FROM pg_tables WHERE tablename LIKE 'named%'"))
                .containsExactlyInAnyOrder("named", "named_v2");
    }

    @Test
    void theCopiesOfAReleaseChangeTogetherWhicheverIsAskedFor() {
        String all = "SELECT concat(a.n, b.n, c.n) FROM gold.one a, gold.two b, gold.three c";
        served.release(Map.of("gold.one", "SELECT 1 AS n", "gold.two", "SELECT 1 AS n", "gold.three", "SELECT 1 AS n"));
        served.sync("gold.one");
        assertThat(served.read(all)).containsExactly("111");

        // The first release's run died before its copies.
        served.release(Map.of("gold.one", "SELECT 2 AS n", "gold.two", "SELECT 2 AS n"));
        served.release(Map.of("gold.two", "SELECT 3 AS n", "gold.three", "SELECT 3 AS n"));
        served.sync("gold.three");
        assertThat(served.read(all)).containsExactly("233");

        try (Handle reader = snapshot()) {
            assertThat(reader.select("SELECT n FROM gold.two")
                            .mapTo(Integer.class)
                            .one())
                    .isEqualTo(3);
            served.release(Map.of("gold.one", "SELECT 4 AS n", "gold.two", "SELECT 4 AS n, 0 AS more"));
            assertThat(served.sync("gold.one").get(0).problem()).contains("together with gold.two", "A long query");
            assertThat(served.read(all)).containsExactly("233");
            reader.rollback();
        }
        retryNow();
        assertThat(served.read(all)).containsExactly("443");
    }

    @Test
    void aStuckCopyHoldsBackItsGroupAlone() {
        List.of("gold.left", "gold.right").forEach(table -> served.groups.put(TableName.parse(table), "pair"));
        served.release(Map.of(
                "gold.left", "SELECT '1' AS n", "gold.right", "SELECT '1' AS n", "gold.free", "SELECT '1' AS n"));
        served.sync("gold.free");

        served.release(Map.of(
                "gold.left", "SELECT '2' AS n", "gold.right", "SELECT chr(0) AS n", "gold.free", "SELECT '2' AS n"));

        assertThat(served.sync("gold.free").get(0).state()).isEqualTo(State.CURRENT);
        assertThat(served.read("SELECT concat(a.n, b.n, c.n) FROM gold.left a, gold.right b, gold.free c"))
                .containsExactly("112");
    }

    @Test
    void theSweepFindsWhatNobodyReported() {
        served.serve("gold.dropped", "SELECT 1 AS n");
        served.serve("gold.unwanted", "SELECT 1 AS n");
        served.gold.useHandle(handle -> handle.execute("DROP TABLE gold.dropped"));
        served.sources.remove(TableName.parse("gold.unwanted"));
        served.publish("gold.missed", "SELECT 2 AS n");

        served.copies.sweep();

        assertThat(served.read("SELECT n FROM gold.dropped UNION ALL SELECT n FROM gold.missed"))
                .containsExactly("1", "2");
        assertThat(served.read("SELECT to_regclass('gold.unwanted') IS NULL")).containsExactly("t");
    }

    @Test
    void theSweepPassesOverATableThatCannotBeRead() throws IOException {
        served.publish("gold.lost", "SELECT 1 AS n");
        served.publish("gold.whole", "SELECT 2 AS n");
        TableName lost = TableName.parse("gold.lost");
        Files.delete(served.newestMetadataOf(lost));

        served.copies.sweep();

        served.sources.remove(lost);
        assertThat(served.read("SELECT n FROM gold.whole")).containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM catalog.iceberg_tables",
                "SELECT * FROM assay_gold.served_copies",
                "DELETE FROM gold.guarded",
                "CREATE TABLE gold.stray ()",
                "CREATE TABLE public.stray ()",
                "SET ROLE assay_gold"
            })
    void theAnalystCanDoNothingElse(String sql) {
        served.serve("gold.guarded", "SELECT 1 AS n");
        assertThatThrownBy(() -> served.analyst.useHandle(handle -> handle.execute(sql)))
                .hasMessageContaining("permission denied");
    }

    private static Handle snapshot() {
        Handle reader = served.analyst.open().begin();
        reader.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        assertThat(reader.select("SELECT 1").mapTo(Integer.class).one()).isOne();
        return reader;
    }

    private static void retryNow() {
        served.gold.useHandle(
                handle -> handle.execute("UPDATE served_copies SET retry_at = now() WHERE retry_at IS NOT NULL"));
        served.copies.retryDue();
    }
}
