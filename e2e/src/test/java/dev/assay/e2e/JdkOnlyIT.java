package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The release on a machine with nothing but a JDK, whose Temporal forgets everything when it stops. */
class JdkOnlyIT {
    @Test
    void theDemoRunsAndARunThatWasUnderWaySurvivesARestart() {
        try (Stack stack = new Stack(
                "embedded",
                Release.orTheCheckout(),
                Map.of(
                        "ASSAY_SERVERS",
                        "embedded",
                        "ASSAY_DROP_ROOTS",
                        Stack.ROOT.resolve("e2e/target").toString()))) {
            stack.launch("demo").exits(0).says("119.90", "Jaeger", "micromamba");

            stack.write("fed/in/_nothing-yet", "");
            Path fed = stack.write("fed/assay.yaml", "sources: [{dataset: orders, folder: in, schedule: '@hourly'}]")
                    .getParent();
            stack.assay("apply", fed).exits(0).says("has no schedules", "assay source run", "micromamba");
            stack.assay("source", "list").exits(0).says("not scheduled");
            stack.assay("source", "pause", "orders").exits(2).says("has no schedules");
            stack.assay("source", "run", "orders").exits(0).says("nothing new");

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
