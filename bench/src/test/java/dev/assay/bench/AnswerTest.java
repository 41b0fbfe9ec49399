package dev.assay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnswerTest {
    @Test
    void theWorkloadHasItsKnownAnswersAtAMillionRows() {
        assertThat(Answer.expected(1_000_000).values())
                .containsExactly(
                        new Answer(980_000, 10_000, 7665, new BigDecimal("122522092.35")),
                        new Answer(985_000, 10_100, 7749, new BigDecimal("123140177.09")),
                        new Answer(985_000, 10_100, 7749, new BigDecimal("123142072.25")));
    }

    @Test
    void theStarsScriptAgreesWithTheTally(@TempDir Path folder) throws IOException {
        Workload workload = new Workload(2000, folder);
        Baseline orders = new Baseline(Script.read(Path.of("baseline.sql")), folder.resolve("duckdb"));
        BaselineStar star = new BaselineStar(orders, Script.read(Path.of("star-baseline.sql")), folder);
        for (Batch batch : Batch.values()) {
            orders.load(workload.csv(batch));
        }
        List<List<Totals>> found = new ArrayList<>();
        star.prepare(
                workload.csv("customers.csv", Customer.HEADER, Customer.all().map(Customer::line)));
        found.add(star.totals());
        star.loadCustomers(StarBatch.MOVES.csv(workload));
        found.add(star.totals());
        for (StarBatch batch : List.of(StarBatch.FEW, StarBatch.DELTA)) {
            star.loadOrders(batch.csv(workload));
            found.add(star.totals());
        }

        assertThat(found).isEqualTo(StarBatch.expected(2000));
    }

    @Test
    void theStarHasItsKnownAnswersAtTenMillionRows() {
        assertThat(StarBatch.expected(10_000_000).get(1))
                .containsExactly(
                        new Totals(9_850_000, 123_123_619_789L, 2_822_407),
                        new Totals(340_410, 123_123_619_789L, 2_822_407),
                        new Totals(32_898, 123_123_619_789L, 2_822_407));
    }
}
