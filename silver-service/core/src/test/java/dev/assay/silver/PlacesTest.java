package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Substitution;
import dev.assay.api.batches.Verdict;
import dev.assay.core.TableName;
import dev.assay.engine.Places;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A batch that is read again, or replaces another, is merged where that one stood. */
class PlacesTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String N = "name: n, logicalType: integer";
    private static final String ROWS = "SELECT id, n FROM silver.t_v1 ORDER BY id";
    private static final String REJECTS = "SELECT _batch_id, _row FROM quarantine.t_v1 ORDER BY ALL";

    @TempDir
    Path folder;

    private TestLake lake;
    private Substitutes substitutes;

    @BeforeEach
    void makeLake() {
        lake = new TestLake(folder);
        substitutes = new Substitutes(lake);
    }

    private Verdict readAgainAfter(String mode, String tuesday) {
        List<String> settings = List.of("loadMode: " + mode, "history: true");
        String monday = "id:n\n1:10\n2:10\n";
        lake.contract("1.0.0", settings, ID, N);
        assertThat(lake.load(monday).blocked()).isTrue();
        lake.load(tuesday);
        lake.contract(
                "1.0.1",
                Stream.concat(settings.stream(), Stream.of("delimiter: ':'")).toList(),
                ID,
                N);
        return lake.promote(substitutes.landInPlaceOf(1, Substitution.Kind.REREAD, monday));
    }

    private void assertAlsoAfterARebuild(String sql, String... rows) {
        assertThat(lake.rows(sql)).containsExactly(rows);
        lake.silver().rebuild(lake.major, Order.plain("rebuild"));
        assertThat(lake.rows(sql)).containsExactly(rows);
    }

    private Verdict.Status status(long batchId) {
        return lake.ledger.find("t", 1, batchId).orElseThrow().status();
    }

    @Test
    void aBatchThatIsReadAgainStaysBeneathLaterOnes() {
        assertThat(readAgainAfter("merge", "id,n\n1,20\n").rows().superseded()).isOne();

        assertAlsoAfterARebuild(ROWS, "1|20", "2|10");
        assertAlsoAfterARebuild(
                "SELECT id, n, second(_valid_from), second(_valid_to) FROM silver.t_history_v1 ORDER BY ALL",
                "1|10|0|1",
                "1|20|1|NULL",
                "2|10|0|NULL");
        assertThat(status(1)).isEqualTo(Verdict.Status.VOID);
        lake.contract("2.0.0", List.of(), ID, N).silver().conform(lake.major, Order.plain("apply"));
        assertThat(lake.rows("SELECT id, n FROM silver.t_v2 ORDER BY id")).containsExactly("1|20", "2|10");
    }

    @Test
    void aSnapshotThatIsReadAgainRemovesNoKeyOfALaterOne() {
        readAgainAfter("snapshot", "id,n\n1,20\n3,20\n");

        assertAlsoAfterARebuild(ROWS, "1|20", "3|20");
    }

    @Test
    void aReplacementAndTheBatchThatItReplacesChangePlacesInOneCommit() {
        lake.lenient("name: ref, logicalType: string", N).load("ref,n\nA,1\nB,x\n");
        long version = lake.lake.get(lake.major.silver()).number().orElseThrow();

        Verdict verdict = substitutes.replace(1, "ref,n\nA,1\nB,2\n");

        assertThat(verdict.rows().inserted()).isEqualTo(2);
        assertThat(lake.lake.get(lake.major.silver()).number()).contains(version + 1);
        assertThat(status(1)).isEqualTo(Verdict.Status.REVERTED);
        assertThat(lake.rows(REJECTS)).isEmpty();
        assertAlsoAfterARebuild("SELECT ref, n, _batch_id FROM silver.t_v1 ORDER BY ref", "A|1|2", "B|2|2");

        substitutes.replace(1, "ref,n\nA,1\nB,3\n");
        assertAlsoAfterARebuild("SELECT sum(n) FROM silver.t_v1", "4");
    }

    @Test
    void aBlockedReplacementLeavesTheOldBatchAndItsRejects() {
        lake.contract("1.0.0", List.of("maxRejectedPercent: 50"), ID, N + ", unique: true");
        lake.load("id,n\n1,1\n2,x\n");

        assertThat(substitutes.replace(1, "id,n\n1,y\n").blocked()).isTrue();
        assertThat(substitutes.replace(1, "id,n\n1,5\n2,5\n3,z\n").blockedBecause())
                .contains("n.unique");

        assertThat(lake.rows(ROWS)).containsExactly("1|1");
        assertThat(lake.rows(REJECTS)).containsExactly("1|2", "2|1", "3|3");
        substitutes.replace(1, "id,n\n1,5\n2,6\n");
        assertThat(lake.rows(REJECTS)).isEmpty();
        assertThat(lake.ledger.blocked("t", 1)).isEmpty();
    }

    @Test
    void aBatchWhoseReplacementCameFirstStaysOut() {
        BronzeBatch slow = lake.lenient(ID, N).land("id,n\n1,1\n2,1\n");
        substitutes.replace(1, "id,n\n1,2\n");

        assertThat(lake.promote(slow).accepted()).isFalse();
        assertAlsoAfterARebuild(ROWS, "1|2");
    }

    @Test
    void theSameFileThatWasBlockedForComingUnannouncedIsGivenUp() {
        lake.contract("1.0.0", List.of(), ID, N + ", unique: true").load("id,n\n1,1\n");
        assertThat(lake.load("id,n\n2,1\n").blocked()).isTrue();

        substitutes.replace(1, "id,n\n2,1\n", 2L);

        assertThat(status(2)).isEqualTo(Verdict.Status.VOID);
        assertThat(lake.rows(ROWS)).containsExactly("2|1");
    }

    @Test
    void aSnapshotThatIsReplacedByOneCutShortIsBlocked() {
        lake.contract("1.0.0", List.of("loadMode: snapshot"), ID, N).load("id,n\n1,1\n2,1\n3,1\n");

        assertThat(substitutes.replace(1, "id,n\n1,1\n").blockedBecause()).contains("lacks 2 of");
    }

    @Test
    void aReplacementExpiresWithItsPlace() {
        lake.lenient(ID, N).load("id,n\n1,1\n");
        lake.load("id,n\n1,20\n");
        substitutes.replace(1, "id,n\n1,10\n");

        lake.silver().expire(lake.major, 2, Order.plain("maintain"));

        assertThat(lake.rows(ROWS)).isEmpty();
    }

    /** The second lake takes each place's final rows at once, and in turn. */
    @ParameterizedTest
    @ValueSource(strings = {"loadMode: merge", "loadMode: snapshot", "sequenceBy: seq"})
    void replacementsAndFixesGiveTheTablesOfFilesThatWereRightFromTheStart(String mode) {
        Random random = new Random(mode.hashCode());
        TestLake ideal = new TestLake(folder.resolve("ideal"));
        List<String> settings = List.of(
                mode, "history: true", "deleteWhen: 'n = 0'", "maxRejectedPercent: 100", "maxRemovedPercent: 100");
        Stream.of(lake, ideal)
                .forEach(each -> each.contract("1.0.0", settings, ID, N, "name: seq, logicalType: integer"));
        Supplier<String> good = () -> random.nextInt(5) + "," + random.nextInt(40) / 4 * 7 + "," + random.nextInt(3);
        Supplier<String> any = () -> random.nextInt(3) == 0 ? random.nextInt(5) + ",bad,1" : good.get();
        Function<List<String>, String> csv = rows -> "id,n,seq\n" + String.join("\n", rows) + "\n";
        TreeMap<Long, List<String>> places = new TreeMap<>();
        for (int step = 0; step < 12; step++) {
            List<String> file = new ArrayList<>(Stream.generate(any).limit(4).toList());
            List<String> rejects = step < 3 ? List.of() : lake.rows(REJECTS);
            if (step % 3 == 2 && !rejects.isEmpty()) {
                String[] id = rejects.get(random.nextInt(rejects.size())).split("\\|", -1);
                String row = good.get();
                substitutes.fix("_batch_id,_row,id,n,seq\n" + id[0] + "," + id[1] + "," + row + "\n");
                long place = Places.of(lake.lake.find(TableName.bronze("t"))).placeOf(Long.parseLong(id[0]));
                Objects.requireNonNull(places.get(place)).set(Integer.parseInt(id[1]) - 1, row);
            } else if (step % 3 == 1 && step > 1) {
                long place = List.copyOf(places.keySet()).get(random.nextInt(places.size()));
                assertThat(substitutes.replace(place, csv.apply(file)).accepted())
                        .isTrue();
                places.put(place, file);
            } else {
                places.put(lake.load(csv.apply(file)).batchId(), file);
            }
        }
        places.values()
                .forEach(file ->
                        assertThat(ideal.load(csv.apply(file)).accepted()).isTrue());

        for (String sql : List.of(
                "SELECT id, n, seq, _row FROM silver.t_v1 ORDER BY ALL",
                "SELECT id, n, seq, _row, _valid_to IS NULL FROM silver.t_history_v1 ORDER BY id, _valid_from",
                "SELECT id, n, _row FROM quarantine.t_v1 ORDER BY ALL")) {
            assertAlsoAfterARebuild(sql, ideal.rows(sql).toArray(String[]::new));
        }
    }
}
