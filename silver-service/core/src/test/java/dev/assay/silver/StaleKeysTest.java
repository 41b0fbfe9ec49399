package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Cancellation;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StaleKeysTest extends Mishaps {
    private long inTable() {
        return new KeysInQuarantine(lake.lake, lake.engine, lake.ledger).count(lake.major, new Cancellation());
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge", "snapshot"})
    void aKeyIsCountedFromItsRejectedUpdateUntilItsNextGoodOne(String mode) {
        lake.contract("1.0.0", List.of("loadMode: " + mode, "maxRejectedPercent: 80"), ID, AMOUNT);
        published("id,amount\nA,10\nB,20\n");
        assertThat(published("id,amount\nA,n/a\nB,n/a\nB,20\nC,n/a\n").staleKeys())
                .isOne();
        assertThat(inTable()).isOne();
        assertThat(published("id,amount\nA,10\nB,20\n").staleKeys()).isZero();
        assertThat(inTable()).isZero();
        assertThat(lake.load("id,amount\nA,n/a\nB,n/a\n").blocked()).isTrue();
        assertThat(inTable()).isZero();
    }

    @Test
    void theSequenceSaysWhichVersionIsNewest() {
        lake.contract(
                "1.0.0",
                List.of("sequenceBy: seq", "maxRejectedPercent: 100"),
                ID,
                AMOUNT,
                "name: seq, logicalType: integer");
        published("id,amount,seq\nA,10,9\nB,20,9\nC,30,9\n");
        assertThat(published("id,amount,seq\nA,n/a,8\nB,n/a,10\nC,31,soon\n").staleKeys())
                .isEqualTo(2);
        published("id,amount,seq\nB,21,9\nC,32,11\n");
        assertThat(inTable()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sequenceBy: seq", "history: true"})
    void aSmallBatchOnALargeTableIsCountedAlike(String setting) {
        lake.contract(
                "1.0.0",
                List.of(setting, "deleteWhen: amount = 0", "maxRejectedPercent: 100"),
                ID,
                AMOUNT,
                "name: seq, logicalType: integer");
        published(IntStream.range(0, 50)
                .mapToObj(key -> "K" + key + ",10,5\n")
                .collect(Collectors.joining("", "id,amount,seq\n", "")));
        published("id,amount,seq\nK6,0,6\n");
        // Stale are K1, K3 after its update, and the new key N. K2 is mended, K4 and K6 are deleted, and M never came.
        assertThat(published("""
                                id,amount,seq
                                K1,n/a,7
                                K2,n/a,7
                                K2,11,8
                                K3,11,7
                                K3,n/a,8
                                K4,0,7
                                K4,n/a,8
                                K6,n/a,8
                                N,11,7
                                N,n/a,8
                                M,n/a,8
                                """).staleKeys()).isEqualTo(3);
        assertThat(inTable()).isEqualTo(3);
    }
}
