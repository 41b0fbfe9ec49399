package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.checks.Acceptance;
import dev.assay.core.Cancellation;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
        assertThat(lake.load("id,state\n7,a\n7,b\n,c\n").rows()).isEqualTo(new RowCounts(3, 1, 0, 0, 0, 1, 1, 0, 0, 0));
        assertThat(lake.rows(SILVER)).containsExactly("7|b|1|2");
    }

    @Test
    void anUnchangedRowKeepsItsOriginAndAnUpdateDeletesByPosition() {
        TestLake lake = new TestLake(folder).lenient(ID, STATE);
        lake.load("id,state\n1,a\n2,\n3,c\n");
        assertThat(lake.load("id,state\n2,\n3,x\n4,d\n").rows()).isEqualTo(new RowCounts(3, 1, 1, 0, 1, 0, 0, 0, 0, 0));
        assertThat(lake.rows(SILVER)).containsExactly("1|a|1|1", "2|NULL|1|2", "3|x|2|2", "4|d|2|3");
        assertThat(lake.lake.get(lake.major.silver()).files().positionDeletes()).hasSize(1);
        assertThat(lake.lake.get(lake.major.silver()).rows()).isEqualTo(4);
    }

    @Test
    void aLateRowIsSupersededATieGoesToTheLaterRowAndNoSequenceIsRejected() {
        TestLake lake = sequenced();
        lake.load("id,state,seq\n7,paid,5\n8,a,1\n8,b,1\n");
        assertThat(lake.load("id,state,seq\n7,created,0\n9,c,\n").rows())
                .isEqualTo(new RowCounts(2, 0, 0, 0, 0, 1, 1, 0, 0, 0));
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

    @Test
    void aLateRowDoesNotReviveADeletedKey() {
        TestLake lake = new TestLake(folder)
                .contract("1.0.0", List.of("sequenceBy: seq", "deleteWhen: \"state = 'delete'\""), ID, STATE, AT);
        lake.load("id,state,seq\n7,insert,1\n7,delete,2\n");
        assertThat(lake.load("id,state,seq\n7,update,1\n").rows().superseded()).isOne();
        assertThat(lake.rows(SILVER)).isEmpty();
        assertThat(lake.load("id,state,seq\n7,insert,3\n").rows().inserted()).isOne();
        assertThat(lake.load("id,state,seq\n7,delete,4\n").rows().deleted()).isOne();
    }

    @Test
    void aDeleteNeedsNothingButItsKey() {
        TestLake lake = new TestLake(folder)
                .contract("1.0.0", List.of("deleteWhen: \"state = 'd'\""), ID, STATE, AT + ", required: true");
        lake.load("id,state,seq\n1,c,1\n2,c,1\n");
        assertThat(lake.load("id,state,seq\n1,d,\n3,d,\n").rows())
                .isEqualTo(new RowCounts(2, 0, 0, 1, 1, 0, 0, 0, 0, 0));
        assertThat(lake.rows(SILVER)).containsExactly("2|c|1|1|2");
    }

    @Test
    void aSnapshotRemovesWhatItLacksButNotAKeyWhoseRowIsRejected() {
        TestLake lake = snapshots();
        assertThat(lake.load("id,seq\n7,x\n8,2\n").rows()).isEqualTo(new RowCounts(2, 0, 1, 0, 0, 0, 1, 0, 0, 1));
        assertThat(lake.rows(SILVER)).containsExactly("7|1|1|1", "8|2|2|2");
    }

    @Test
    void aSnapshotWithAnUnreadableKeyRemovesNothing() {
        TestLake lake = snapshots();
        assertThat(lake.load("id,seq\nseven,1\n8,1\n").rows().removed()).isZero();
        assertThat(lake.rows(SILVER)).hasSize(3);
    }

    @Test
    void aSnapshotThatRemovesTooMuchIsBlockedUntilThatIsAccepted() {
        TestLake lake = snapshots();
        BronzeBatch empty = lake.land("id,seq\n");
        assertThat(lake.promote(empty).blockedBecause())
                .isEqualTo("this snapshot lacks 3 of the table's 3 keys (100%); the limit is 10%");
        assertThat(lake.rows(SILVER)).hasSize(3);
        Order accepting =
                new Order("retry", new Acceptance(List.of("maxRemovedPercent"), "closed"), new Cancellation());
        assertThat(lake.silver().retry(lake.major, empty, accepting).rows().removed())
                .isEqualTo(3);
        assertThat(lake.rows(SILVER)).isEmpty();
    }

    private TestLake snapshots() {
        TestLake lake = new TestLake(folder)
                .contract("1.0.0", List.of("loadMode: snapshot", "maxRejectedPercent: 100"), ID, AT);
        lake.load("id,seq\n7,1\n8,1\n9,1\n");
        return lake;
    }

    @Test
    void historyIsRightForALateRowAndForAKeyThatComesBack() {
        TestLake lake = new TestLake(folder)
                .contract(
                        "1.0.0",
                        List.of("sequenceBy: seq", "history: true", "deleteWhen: \"state = 'd'\""),
                        ID,
                        STATE,
                        AT);
        lake.load("id,state,seq\n7,a,1\n7,d,5\n");
        lake.load("id,state,seq\n7,c,8\n7,a,1\n");
        lake.load("id,state,seq\n7,b,3\n7,c,8\n");
        assertThat(lake.rows("SELECT state, _valid_from, _valid_to FROM silver.t_history_v1 ORDER BY 2"))
                .containsExactly("a|1|3", "b|3|5", "c|8|NULL");
    }
}
