package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.Page;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Recomputed;
import dev.assay.api.runs.Run;
import dev.assay.core.Json;
import dev.assay.e2e.Timeline.Period;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the runs say of the fault harness's incremental models. A whole build would hide what increments got wrong. */
final class IncrementalBuilds {
    /** Each with its SQL. */
    static final Map<String, String> MODELS = Map.of(
            "gold.daily", Shop.DAILY.formatted(""),
            "gold.billed", Billing.BILLED.formatted(""),
            "gold.balances", Bank.BALANCES);

    private static final String INCREMENTAL = "incremental";
    private static final String FIRST = "this is its first build";

    /** The upkeep keeps versions for seconds only, and a fault may break off the reading of a change. */
    private static final String EXCUSED = "the snapshot of .* is gone|the change could not be followed"
            + " \\((UNREACHABLE|STORAGE_UNREACHABLE|DISK_FULL)\\)";

    /** For each model, how each of its builds was done. */
    private final Map<String, List<String>> builds = new TreeMap<>();

    record RunPage(List<Run> items, @Nullable String next) {}

    IncrementalBuilds(Stack stack, Timeline timeline) {
        for (Run run : allRuns(stack)) {
            for (ModelOutcome model : run.models()) {
                String table = model.table().toString();
                Recomputed how = model.recomputed();
                if (how != null && MODELS.containsKey(table)) {
                    builds.computeIfAbsent(table, any -> new ArrayList<>())
                            .add(how.whole() ? how.because() : INCREMENTAL);
                    if (!how.whole()) {
                        timeline.job(Job.Kind.INCREMENTAL_BUILD, table + ", run " + run.runId(), goldStepOf(run));
                    }
                }
            }
        }
    }

    /** The command line gives only one page. */
    private static List<Run> allRuns(Stack stack) {
        String url = stack.url("workflows") + "/v1/runs?limit=" + Page.LARGEST;
        List<Run> runs = new ArrayList<>();
        for (String after = ""; after != null; ) {
            RunPage page = Json.read(Stack.send(stack.request(url + after)).body(), RunPage.class);
            runs.addAll(page.items());
            after = page.next() == null ? null : "&after=" + page.next();
        }
        return runs;
    }

    private static Period goldStepOf(Run run) {
        Run.StepTime gold = run.steps().stream()
                .filter(step -> step.step() == Run.Step.GOLD)
                .findFirst()
                .orElseThrow();
        return gold.endedAt() == null ? Period.since(gold.beganAt()) : new Period(gold.beganAt(), gold.endedAt());
    }

    void print() {
        builds.forEach((model, hows) -> System.out.printf(
                "Builds of %s: %s%n",
                model, hows.stream().collect(Collectors.groupingBy(how -> how, TreeMap::new, Collectors.counting()))));
    }

    void check() {
        builds.forEach((model, hows) -> {
            assertThat(hows).as(model).allMatch(how -> how.matches(String.join("|", INCREMENTAL, FIRST, EXCUSED)));
            assertThat(Collections.frequency(hows, FIRST)).as(model).isLessThan(2);
            if (hows.size() >= 10) {
                assertMostlyIncremental(model, hows);
            }
        });
        assertMostlyIncremental(
                "all models", builds.values().stream().flatMap(List::stream).toList());
    }

    private static void assertMostlyIncremental(String of, List<String> hows) {
        int later = hows.size() - Collections.frequency(hows, FIRST);
        assertThat(Collections.frequency(hows, INCREMENTAL))
                .as("incremental builds of %s", of)
                .isGreaterThan(later / 2);
    }
}
