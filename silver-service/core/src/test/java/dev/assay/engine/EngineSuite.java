package dev.assay.engine;

import static dev.assay.ingest.bronze.Workbooks.number;
import static dev.assay.ingest.bronze.Workbooks.row;
import static dev.assay.ingest.bronze.Workbooks.text;
import static dev.assay.ingest.bronze.Workbooks.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.model.TableSettings.EngineName;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.ingest.bronze.Workbooks;
import dev.assay.silver.Order;
import dev.assay.silver.Substitutes;
import dev.assay.silver.TestLake;
import dev.assay.silver.ValidationTest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What every engine must do. Each test has known answers, and also holds all tables and verdicts against DuckDB's. A
 * step on a cluster takes seconds, so a batch here carries many cases.
 */
public abstract class EngineSuite {
    protected static final String ID = "name: id, logicalType: integer, primaryKey: true";
    protected static final String STATE = "name: state, logicalType: string";
    protected static final String SEQ = "name: seq, logicalType: integer";
    private static final String LENIENT = "maxRejectedPercent: 100";

    @TempDir
    protected Path folder;

    protected Twins twins;

    protected abstract EngineName engine();

    /** One that sends all that it can to the engine. */
    protected abstract EngineRouter router();

    protected TestLake newLake() {
        return new TestLake(folder.resolve("tested [1]"));
    }

    @BeforeEach
    void makeLakes() {
        twins = new Twins(newLake().on(router()), folder.resolve("reference"));
    }

    protected void contract(List<String> settings, String... columns) {
        twins.set(lake -> lake.contract("1.0.0", settings, columns));
    }

    protected void assertRanHere(String... tables) {
        assertThat(tables)
                .allSatisfy(
                        table -> assertThat(twins.lastEngineOf(table)).as(table).isEqualTo(engine()));
    }

    @Test
    void everyValueIsStoredExactlyOrRejectedWithTheSameReasons() {
        List<Arguments> cases = ValidationTest.cells().toList();
        List<String> columns = new ArrayList<>(List.of(ID));
        StringBuilder csv = new StringBuilder("id");
        for (int i = 0; i < cases.size(); i++) {
            columns.add("name: x" + i + ", logicalType: " + cases.get(i).get()[0]);
            csv.append(",x").append(i);
        }
        Map<Integer, String> stored = new TreeMap<>();
        int id = 0;
        for (int i = 0; i < cases.size(); i++) {
            for (Object each : (List<?>) cases.get(i).get()[1]) {
                String[] sides = ValidationTest.sides(each.toString());
                csv.append("\n" + ++id + ",".repeat(i + 1) + '"' + sides[0] + '"' + ",".repeat(cases.size() - i - 1));
                if (sides.length > 1) {
                    stored.put(id, "|NULL".repeat(i) + "|" + sides[1] + "|NULL".repeat(cases.size() - i - 1));
                }
            }
        }
        contract(List.of(LENIENT), columns.toArray(String[]::new));

        assertThat(twins.load(csv + "\n").rows().rejected()).isEqualTo(id - stored.size());
        assertThat(twins.rows("SELECT * EXCLUDE (_batch_id, _row) FROM silver.t_v1 ORDER BY id"))
                .isEqualTo(stored.entrySet().stream()
                        .map(row -> row.getKey() + row.getValue())
                        .toList());
        assertRanHere("bronze.t", "silver.t_v1", "quarantine.t_v1");
        assertThat(twins.load(csv + "\n").rows().unchanged()).isEqualTo(stored.size());
    }

    @Test
    void aJoinOfAllColumnsKeepsTheFirstOfAssaysOwn() {
        contract(List.of(), ID, STATE);
        twins.load("id,state\n1,a\n2,b\n");
        twins.both(
                lake -> lake.build(
                        "gold.joined",
                        "SELECT * FROM silver.t_v1 JOIN (SELECT _batch_id, _row, state AS other FROM silver.t_v1) b ON b._row = 3 - id"));
        assertThat(twins.rows("FROM gold.joined ORDER BY id")).containsExactly("1|a|1|1|b", "2|b|1|2|a");
        assertRanHere("gold.joined");
    }

    @Test
    void aBatchIsJudgedAsAWholeAlike() {
        contract(
                List.of("loadMode: snapshot", "maxRejectedPercent: 10"),
                "name: id, logicalType: integer, primaryKey: true",
                "name: amount, logicalType: integer, quality: [{name: own, type: sql, query: 'SELECT sum(amount) FROM {batch}', mustBeGreaterThan: 0}]");
        String rows = IntStream.rangeClosed(2, 40).mapToObj(i -> i + ",1\n").collect(Collectors.joining());
        Verdict totalled = twins.load("id,amount\n1,1\n41,1\n" + rows + "Total,41\n");
        assertThat(totalled.rejections()).singleElement().asString().contains("totals");
        assertThat(twins.both(lake -> lake.ledger.profiles("t", 1, true, 1))
                        .get(0)
                        .sampled())
                .isEqualTo(41);
        Verdict cut = twins.load("id,amount\n1,n/a\n" + rows + "End of report\n");
        assertThat(cut.staleKeys()).isOne();
        assertThat(cut.checks().toString()).contains("lacks 1 of", "value=39");
        assertRanHere("silver.t_v1");
    }

    @Test
    void aBatchThatTakesAnothersPlaceIsMergedThere() {
        contract(List.of(LENIENT, "history: true", "loadMode: snapshot", "maxRemovedPercent: 100"), ID, STATE, SEQ);
        assertThat(twins.load("what\n1\n").blocked()).isTrue();
        twins.load("id,state,seq\n1,tue,1\n3,tue,x\n4,tue,x\n");

        twins.change(lake -> new Substitutes(lake).replace(1, "id,state,seq\n1,mon,1\n2,mon,1\n3,mon,1\n"));
        twins.change(lake -> new Substitutes(lake).dismiss(2, 2L));
        twins.change(lake -> new Substitutes(lake).fix("_batch_id,_row,seq\n2,3,4\n"));

        assertThat(twins.rows("SELECT id, state, _batch_id FROM silver.t_v1 ORDER BY id"))
                .containsExactly("1|tue|2", "3|mon|3", "4|tue|5");
        assertThat(twins.rows("FROM quarantine.t_v1")).isEmpty();
        assertRanHere("silver.t_v1");
    }

    @Test
    void aCorrectionIsMergedBeneathLaterBatchesAndReadAsItsOwnWas() {
        contract(List.of(LENIENT), ID, "name: day, logicalType: date", SEQ);
        twins.load("id,day,seq\n1,25/03/2026,x\n2,03/04/2026,x\n");
        twins.load("id,day,seq\n1,2026-05-05,9\n");

        twins.change(lake -> new Substitutes(lake).fix("_batch_id,_row,seq\n1,1,1\n1,2,2\n"));

        assertThat(twins.rows("SELECT id, day, seq FROM silver.t_v1 ORDER BY id"))
                .containsExactly("1|2026-05-05|9", "2|2026-04-03|2");
        assertRanHere("silver.t_v1");
    }

    @Test
    void textArrivesAsItWasWrittenAndNestedRulesNameTheirPart() {
        contract(
                List.of(LENIENT),
                "name: sku, logicalType: string, primaryKey: true",
                "name: 'a `b`.\\${env:HOME}', logicalType: string",
                "name: amt, logicalType: number, physicalType: 'DECIMAL(20,2)'",
                "name: address, logicalType: object, properties: [{name: zip, logicalType: string, required: true},"
                        + " {name: tags, logicalType: array, items: {logicalType: date}}]",
                "name: sizes, logicalType: object, physicalType: 'MAP<STRING, INT>'");
        String odd = "a `b`.\\${env:HOME}";
        List<byte[]> files = new ArrayList<>();
        Stream.of(
                        "sku," + odd + "\nA,1\nB,2\nC,3,x\nD,4,y\nE,5,z\n",
                        odd
                                + ",sku\n\"\",89310410106543789301\n,89310410106543789302\nnull,00420\nNA,420\n\"\\N\r\n\t\"\"\u00e9\ud83d\ude00\r\",F\n",
                        """
                        {"sku": "G", "amt": 12345678901234567.89, "address": {"zip": 1, "tags": ["2026-01-02", null]}, "sizes": {"s": 1}}
                        {"sku": "H", "address": {}}
                        {"sku": "I", "address": {"zip": {}, "tags": ["x"]}, "sizes": {"s": 1.5}}
                        """)
                .forEach(file -> files.add(file.getBytes(StandardCharsets.UTF_8)));
        files.add(new Workbooks()
                .sheet("s", texts("Prices"), texts("sku", odd, "amt"), row(text("J"), "<c/>", number("1.5", 0)))
                .bytes());

        Verdict verdict = twins.change(lake -> lake.promote(lake.append(lake.landed("", files))));
        assertThat(verdict.rows().rejected()).isEqualTo(5);
        assertThat(twins.rows("SELECT #1, #2, amt FROM silver.t_v1 ORDER BY _row"))
                .containsExactly(
                        "A|1|NULL",
                        "B|2|NULL",
                        "89310410106543789301||NULL",
                        "89310410106543789302|NULL|NULL",
                        "00420|null|NULL",
                        "420|NA|NULL",
                        "F|\\N\r\n\t\"\u00e9\ud83d\ude00\r|NULL",
                        "G|NULL|12345678901234567.89",
                        "J|NULL|1.50");
        assertThat(twins.rows("SELECT _row, coalesce(_raw, _reasons[1]) FROM quarantine.t_v1 ORDER BY _row"))
                .containsExactly(
                        "3|C,3,x",
                        "4|D,4,y",
                        "5|E,5,z",
                        "12|address.zip: required, but missing",
                        "13|address.zip: not text");
        assertRanHere("bronze.t", "silver.t_v1");
    }

    @Test
    void theWinnerOfAKeyIsTheGreatestSequenceBatchAndRow() {
        contract(
                List.of(
                        LENIENT,
                        "sequenceBy: seq",
                        "deleteWhen: \"lower(state) = 'delete'\"",
                        "partitionBy: ['bucket(2, id)']"),
                ID,
                STATE,
                SEQ);
        assertThat(twins.load("id,state,seq\n,a,1\n1,a,1\n1,b,1\n2,paid,5\n3,insert,1\n3,DELETE,2\n4,a,1\n5,a,\n")
                        .rows())
                .isEqualTo(new RowCounts(8, 3, 0, 0, 1, 2, 2, 0, 0, 0));
        assertThat(twins.load("id,state,seq\n2,created,0\n3,update,1\n4,b,2\n").rows())
                .isEqualTo(new RowCounts(3, 0, 1, 0, 0, 2, 0, 0, 0, 0));
        List<String> merged = twins.rows("FROM silver.t_v1 ORDER BY id");
        assertThat(merged).containsExactly("1|b|1|1|3", "2|paid|5|1|4", "4|b|2|2|3");
        assertRanHere("silver.t_v1");

        twins.change(lake -> lake.silver().rebuild(lake.major, Order.plain("rebuild")));
        assertThat(twins.rows("FROM silver.t_v1 ORDER BY id")).isEqualTo(merged);
        assertRanHere("silver.t_v1");
    }

    @Test
    void aBatchsConventionsAreSettledAndItsOrphansWaitForTheirParents() {
        twins.set(
                lake -> lake.dataset("parent").contract("1.0.0", List.of(), ID).dataset("t"));
        contract(
                List.of(LENIENT, "nullValues: [N/A]"),
                "name: owner, logicalType: integer, relationships: [{to: parent.id}]",
                "name: price, logicalType: number, physicalType: 'DECIMAL(9,2)', customProperties: [{property: default, value: 1}, {property: sourceName, value: Preis}]",
                "name: day, logicalType: date");
        Verdict verdict = twins.load("owner;Preis;day\n7;1.234,50;20/08/2026\n;N/A;03/04/2026\n8;2,5;\n;x;\n");
        assertThat(verdict.orphans()).isEqualTo(2);

        twins.set(lake -> lake.on(EngineRouter.ALWAYS_LOCAL).dataset("parent").load("id\n7\n"));
        twins.set(lake -> lake.dataset("t")).tested.on(router());
        twins.change(lake -> lake.silver().replay(lake.major, Order.plain("replay")));
        assertThat(twins.rows("SELECT owner, price, day FROM silver.t_v1 ORDER BY _row"))
                .containsExactly("7|1234.50|2026-08-20", "NULL|1.00|2026-04-03");
        assertThat(twins.rows("SELECT _reasons[1] FROM quarantine.t_v1 ORDER BY _row"))
                .containsExactly("owner: waits for its parent in parent.id", "price: not a decimal(9,2)");
        assertRanHere("silver.t_v1", "quarantine.t_v1");
    }

    @Test
    void aSnapshotRemovesWhatItLacksButNotAKeyWhoseRowIsRejected() {
        contract(List.of(LENIENT, "loadMode: snapshot", "history: true"), ID, SEQ);
        twins.tested.on(EngineRouter.ALWAYS_LOCAL);
        twins.load("id,seq\n7,1\n8,1\n9,1\n");
        twins.tested.on(router());
        assertThat(twins.load("id,seq\n7,x\n8,2\n").rows()).isEqualTo(new RowCounts(2, 0, 1, 0, 0, 0, 1, 0, 0, 1));
        assertRanHere("silver.t_v1", "silver.t_history_v1");

        // Each engine reads the other's files and deletes.
        twins.tested.on(EngineRouter.ALWAYS_LOCAL);
        assertThat(twins.load("id,seq\n7,1\n8,3\n").rows().updated()).isOne();
        assertThat(twins.rows("SELECT id, seq, _valid_to IS NULL FROM silver.t_history_v1 ORDER BY ALL"))
                .containsExactly("7|1|true", "8|1|false", "8|2|false", "8|3|true", "9|1|false");
    }

    /** {@code -Dassay.seeds=N} tries every way of merging N times. */
    static Stream<Arguments> merges() {
        String deletes = "deleteWhen: \"state = 'd'\"";
        List<List<String>> settings = List.of(
                List.of("history: true", "sequenceBy: seq", deletes),
                List.of("loadMode: snapshot", "maxRemovedPercent: 100", "history: true", "sequenceBy: seq"),
                List.of("sequenceBy: seq", deletes),
                List.of("history: true", deletes),
                List.<String>of());
        return IntStream.range(0, Math.max(1, Integer.getInteger("assay.seeds", 0) * settings.size()))
                .mapToObj(seed -> Arguments.of(seed, settings.get(seed % settings.size())));
    }

    @ParameterizedTest
    @MethodSource("merges")
    void batchesOutOfTurnGiveWhatARebuildGives(long seed, List<String> settings) {
        contract(
                Stream.concat(Stream.of(LENIENT), settings.stream()).toList(),
                ID,
                STATE + ", logicalTypeOptions: {enum: [a, b, d]}",
                SEQ);
        Random random = new Random(seed);
        List<BronzeBatch> landed = new ArrayList<>();
        twins.tested.on(EngineRouter.ALWAYS_LOCAL);
        for (int batch = 0; batch < 3; batch++) {
            String csv = IntStream.range(0, 60)
                    .mapToObj(row -> (random.nextInt(200) == 0 ? "?" : String.valueOf(random.nextInt(40))) + ","
                            + "aaabbdx".charAt(random.nextInt(7)) + "," + random.nextInt(3) + "\n")
                    .collect(Collectors.joining("", "id,state,seq\n", ""));
            landed.add(twins.both(lake -> lake.land(csv)));
        }
        twins.change(lake -> lake.promote(landed.get(0)));
        twins.tested.on(router());
        twins.change(lake -> lake.promote(landed.get(2)));
        twins.change(lake -> lake.promote(landed.get(1)));
        assertRanHere("silver.t_v1");

        List<String> merged = twins.rows("FROM silver.t_v1 ORDER BY id");
        twins.tested.on(seed == 0 ? EngineRouter.ALWAYS_LOCAL : router());
        twins.change(lake -> lake.silver().rebuild(lake.major, Order.plain("rebuild")));
        assertThat(twins.rows("FROM silver.t_v1 ORDER BY id")).isEqualTo(merged).isNotEmpty();
    }

    @Test
    void portableSqlGivesTheSameColumnsAndRows() {
        loadSales();
        assertThat(PortableSql.models()).allSatisfy(sql -> {
            assertThat(twins.both(lake -> lake.build("gold.m", sql)).status()).isEqualTo(ModelOutcome.Status.BUILT);
            assertThat(twins.rows(TableName.parse("gold.m"))).isNotEmpty();
            Select model = Select.of(
                    sql,
                    Map.of(
                            twins.tested.major.silver(),
                            twins.tested.lake.get(twins.tested.major.silver()).files()));
            assertThat(twins.lastEngineOf("gold.m"))
                    .withFailMessage(() ->
                            "Left to DuckDB: " + router().obstacle(model, TableSettings.DEFAULTS, new Cancellation()))
                    .isEqualTo(engine());
        });
    }

    @Test
    void aModelThatFailsOnARowOrAGateKeepsItsLastGoodVersion() {
        loadSales();
        String partitioned = "partitionBy: [month(day), name]";
        twins.both(lake -> lake.build(lake.model(
                "gold.m", "SELECT day, name, n FROM silver.t_v1", partitioned, "day: date, name: string, n: long")));
        List<String> good = twins.rows(TableName.parse("gold.m"));
        assertRanHere("gold.m");

        ModelOutcome failed =
                twins.tested.build("gold.m", "SELECT CAST(name AS INTEGER) AS n FROM silver.t_v1 WHERE id = 1");
        assertThat(failed.status()).isEqualTo(ModelOutcome.Status.FAILED);
        assertThat(failed.reason()).contains("Stra\u00dfe");
        assertThat(twins.both(lake -> lake.build(lake.model(
                                "gold.m", "SELECT 1 AS n FROM silver.t_v1", "", "n: {type: long, unique: true}")))
                        .status())
                .isEqualTo(ModelOutcome.Status.BLOCKED);
        assertThat(twins.rows(TableName.parse("gold.m"))).isEqualTo(good).hasSize(4);
    }

    @Test
    void aStoredSumOfIntegersRoundsNoDecimalBesideIt() {
        loadSales();
        twins.both(lake ->
                lake.build("gold.sums", "SELECT id, sum(nullif(n, 0)) AS n FROM silver.t_v1 WHERE id < 4 GROUP BY id"));
        twins.both(
                lake -> lake.build(
                        "gold.m",
                        "SELECT id, coalesce(n, 1.25) AS n FROM gold.sums UNION ALL SELECT 4, 0.5 UNION ALL SELECT 5, max(n) FROM gold.sums"));
        assertThat(twins.rows(TableName.parse("gold.m")))
                .containsExactly("1|7.00", "2|-7.00", "3|1.25", "4|0.50", "5|7.00");
        assertRanHere("gold.m");
    }

    protected void loadSales() {
        contract(
                List.of(),
                ID,
                "name: name, logicalType: string",
                "name: n, logicalType: integer",
                "name: price, logicalType: number, physicalType: 'DECIMAL(9,3)'",
                "name: f, logicalType: number",
                "name: day, logicalType: date",
                "name: ts, logicalType: timestamp");
        twins.tested.on(EngineRouter.ALWAYS_LOCAL);
        twins.load("""
                id,name,n,price,f,day,ts
                1,Stra\u00dfe,7,2.5,2.675,2026-05-03,2026-05-03T23:30:00.25Z
                2,\u00a0a\\b%_ ,-7,-1.125,2.5,1500-01-01,1969-12-31T23:59:59Z
                3,,0,,,,
                4,gone,1,1,1,2026-01-01,
                """);
        twins.load("id,name,n,price,f,day\n4,Stra\u00dfe,9223372036854775807,3.5,-1.5,2024-02-29\n");
        twins.tested.on(router());
    }
}
