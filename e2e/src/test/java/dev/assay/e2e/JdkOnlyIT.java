package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** The stack of a machine with nothing but a JDK and Maven, whose Temporal forgets everything when it stops. */
class JdkOnlyIT {
    @Test
    void theDemoRunsAndARunThatWasUnderWaySurvivesARestart() {
        try (Stack stack = new Stack("embedded", Map.of("ASSAY_SERVERS", "embedded"))) {
            stack.launch("demo").exits(0).says("119.90", "Jaeger", "micromamba");

            stack.kill("gold-service");
            String runId = stack.load(
                            "orders",
                            "order_id,customer_id,category,amount,order_date\nORD-9,C,books,1.61,2026-08-21\n",
                            "--no-wait",
                            "--json")
                    .exits(0)
                    .json()
                    .path("run_id")
                    .asText();
            stack.launch("down").exits(0);
            stack.launch("up").exits(0);

            stack.assay("runs", runId, "--wait").exits(0).says("published");
            assertThat(stack.rows("SELECT sum(revenue) FROM gold.daily_revenue"))
                    .containsExactly("150.00");
        }
    }
}
