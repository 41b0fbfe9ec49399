package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchRuleTest extends Mishaps {
    @Test
    void aRuleSeesTheBatchsOwnGoodRowsAndARebuildSkipsIt() {
        lake.contract(
                "1.0.0",
                List.of("maxRejectedPercent: 50", "partitionBy: id"),
                ID,
                AMOUNT
                        + ", quality: [{name: balanced, type: sql, query: 'SELECT sum({property}) FROM {batch}', mustBe: 0}]");
        published("id,amount\nA,10\nB,-10\nC,n/a\n");
        // A is unchanged, and is a row of the batch all the same.
        published("id,amount\nA,10\nD,-10\n");
        published("id,amount\n");
        Verdict unbalanced = lake.load("id,amount\nE,10\n");
        assertThat(unbalanced.blockedBecause()).contains("balanced: 10");
        assertThat(lake.silver().rebuild(lake.major, Order.plain("rebuild")).map(Rebuilt::blocked))
                .contains(false);
        assertThat(sum()).isEqualTo("-10.00");
    }
}
