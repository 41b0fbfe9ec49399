package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.checks.Check;
import java.util.List;
import org.junit.jupiter.api.Test;

class CutFilesTest extends Mishaps {
    private static String keys(int count) {
        return csv("id,amount", 1, count, i -> "K" + i + ",1");
    }

    @Test
    void aSnapshotThatIsCutAtALineEndIsBlocked() {
        lake.contract("1.0.0", List.of("loadMode: snapshot"), ID, AMOUNT);
        published(keys(100));
        assertThat(stops(lake.load(keys(50)))).containsExactly("maxRemovedPercent");
        assertThat(stops(lake.load(keys(89)))).containsExactly("maxRemovedPercent");
        assertThat(published(keys(90)).rows().removed()).isEqualTo(10);
    }

    @Test
    void aSmallTableMayLoseTenKeysIfThatIsAtMostHalfAndNoLimitIsSet() {
        lake.contract("1.0.0", List.of("loadMode: snapshot"), ID, AMOUNT);
        published(keys(20));
        assertThat(published(keys(10)).rows().removed()).isEqualTo(10);
        assertThat(lake.load(keys(4)).blocked()).isTrue();
        lake.contract("1.1.0", List.of("loadMode: snapshot", "maxRemovedPercent: 0"), ID, AMOUNT);
        assertThat(lake.load(keys(9)).blocked()).isTrue();
    }

    @Test
    void aSnapshotThatRemovesNothingSaysHowManyKeysItLacks() {
        lake.contract("1.0.0", List.of("loadMode: snapshot"), ID, AMOUNT);
        published(keys(100));
        assertThat(published(keys(70) + "End of report\n").checks())
                .singleElement()
                .satisfies(check -> {
                    assertThat(check.severity()).isEqualTo(Check.Severity.WARNING);
                    assertThat(check.summary()).contains("skippedRemovals", "lacks 30 of the table's keys");
                });
        assertThat(sum()).isEqualTo("100.00");
        quietlyPublished(keys(100) + "End of report\n");
    }
}
