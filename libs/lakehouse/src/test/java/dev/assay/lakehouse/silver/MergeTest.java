package dev.assay.lakehouse.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.core.Cancellation;
import dev.assay.lakehouse.TestLake;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergeTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String STATE = "name: state, logicalType: string";
    private static final String AT = "name: seq, logicalType: integer";
    private static final String SILVER = "FROM silver.t_v1 ORDER BY ALL";

    @TempDir
    Path folder;

    private TestLake sequenced() {
        return new TestLake(folder)
                .contract("1.0.0", List.of("maxRejectedPercent: 100", "sequenceBy: seq"), ID, STATE, AT);
    }

    @Test
    void aKeyTwiceInTheFirstBatchGivesTheLaterRow() {
        TestLake lake = new TestLake(folder).lenient(ID, STATE);
        assertThat(lake.load("id,state\n7,a\n7,b\n,c\n").rows()).isEqualTo(new RowCounts(3, 1, 0, 0, 1, 1, 0));
        assertThat(lake.rows(SILVER)).containsExactly("7|b|1|2");
    }

    @Test
    void anUnchangedRowKeepsItsOriginAndAnUpdateDeletesByPosition() {
        TestLake lake = new TestLake(folder).lenient(ID, STATE);
        lake.load("id,state\n1,a\n2,\n3,c\n");
        assertThat(lake.load("id,state\n2,\n3,x\n4,d\n").rows()).isEqualTo(new RowCounts(3, 1, 1, 1, 0, 0, 0));
        assertThat(lake.rows(SILVER)).containsExactly("1|a|1|1", "2|NULL|1|2", "3|x|2|2", "4|d|2|3");
        assertThat(lake.lake.get(lake.major.silver()).files().positionDeletes()).hasSize(1);
        assertThat(lake.lake.get(lake.major.silver()).rows()).isEqualTo(4);
    }

    @Test
    void aLateRowIsSupersededATieGoesToTheLaterRowAndNoSequenceIsRejected() {
        TestLake lake = sequenced();
        lake.load("id,state,seq\n7,paid,5\n8,a,1\n8,b,1\n");
        assertThat(lake.load("id,state,seq\n7,created,0\n9,c,\n").rows()).isEqualTo(new RowCounts(2, 0, 0, 0, 1, 1, 0));
        assertThat(lake.rows(SILVER)).containsExactly("7|paid|5|1|1", "8|b|1|1|3");
    }

    @Test
    void aCompositeKeyIsNotAConcatenation() {
        TestLake lake = new TestLake(folder)
                .lenient(
                        "name: a, logicalType: string, primaryKey: true",
                        "name: b, logicalType: string, primaryKey: true");
        lake.load("a,b\nx,yz\nxy,z\n00420,k\n420,k\n");
        assertThat(lake.load("b,a\nyz,x\n").rows().unchanged()).isOne();
        assertThat(lake.rows("SELECT count(*) FROM silver.t_v1")).containsExactly("4");
    }

    @Test
    void withoutAKeyEveryRowIsAppended() {
        TestLake lake = new TestLake(folder).lenient(STATE);
        lake.load("state\na\na\n");
        lake.load("state\na\n");
        assertThat(lake.rows(SILVER)).containsExactly("a|1|1", "a|1|2", "a|2|1");
    }

    @Test
    void columnsNamedLikeTheEnginesOwnHideNothing() {
        TestLake lake = new TestLake(folder)
                .lenient(
                        ID,
                        "name: file_index, logicalType: integer",
                        "name: _file, logicalType: integer",
                        "name: rowid, logicalType: integer",
                        "name: 'v0 \"x\" ''%s', logicalType: string");
        String header = "id,file_index,_file,rowid,\"v0 \"\"x\"\" '%s\"\n";
        lake.load(header + "1,9,9,9,a\n2,9,9,9,b\n");
        lake.load(header + "2,8,8,8,c\n");
        assertThat(lake.rows(SILVER)).containsExactly("1|9|9|9|a|1|1", "2|8|8|8|c|2|1");
    }

    private record Version(String state, int seq, int batch, int row) {}

    @ParameterizedTest
    @CsvSource({"1,true", "2,true", "3,true", "4,false", "5,false", "6,false"})
    void anyOrderOfPromotionGivesWhatTheBatchesInOrderGiveAndSoDoesARebuild(long seed, boolean sequenced) {
        Random random = new Random(seed);
        List<String> settings = sequenced ? List.of("sequenceBy: seq") : List.of();
        TestLake lake = new TestLake(folder).contract("1.0.0", settings, ID, STATE, AT);
        Map<Integer, Version> model = new TreeMap<>();
        List<BronzeBatch> batches = new ArrayList<>();
        for (int batch = 1; batch <= 6; batch++) {
            StringBuilder csv = new StringBuilder("id,state,seq\n");
            Map<Integer, Version> winners = new TreeMap<>();
            for (int row = 1; row <= 60; row++) {
                int id = random.nextInt(50);
                Version version = new Version(random.nextBoolean() ? "a" : "b", random.nextInt(2), batch, row);
                csv.append(id + "," + version.state() + "," + version.seq() + "\n");
                winners.merge(id, version, (old, next) -> sequenced && next.seq() < old.seq() ? old : next);
            }
            winners.forEach((id, version) -> model.merge(id, version, (old, next) -> {
                boolean same = old.state().equals(next.state()) && old.seq() == next.seq();
                return same || (sequenced && next.seq() < old.seq()) ? old : next;
            }));
            batches.add(lake.land(csv.toString()));
        }
        batches.add(batches.get(random.nextInt(6)));
        Collections.shuffle(batches, random);
        for (BronzeBatch batch : batches) {
            Verdict verdict = lake.promote(batch);
            assertThat(verdict.rows().accountedFor()).isEqualTo(60);
        }
        List<String> expected = new ArrayList<>();
        model.forEach((id, v) -> expected.add(id + "|" + v.state() + "|" + v.seq() + "|" + v.batch() + "|" + v.row()));
        assertThat(lake.rows(SILVER)).isEqualTo(expected);

        lake.contract("2.0.0", settings, ID, STATE, AT);
        lake.silver().conform(lake.major, new Cancellation());
        assertThat(lake.rows("FROM silver.t_v2 ORDER BY ALL")).isEqualTo(expected);
    }
}
