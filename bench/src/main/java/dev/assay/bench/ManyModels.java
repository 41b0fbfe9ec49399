package dev.assay.bench;

import dev.assay.core.Folders;
import dev.assay.core.Service;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Tiny batches beside many unrelated models and beside none, and an apply of those unchanged against their first. Each
 * side of the batches begins with a restart, or the services would be the warmer for having built the models.
 */
record ManyModels(int count) implements Measure {
    private static final int WARMING = 5;
    private static final int TIMED = 15;
    private static final int APPLIES = 3;

    /** Seconds for one batch. */
    private record Tiny(double median, double registry) {}

    @Override
    public List<Figure> take(Workbench bench, int round) throws IOException {
        Launcher assay = bench.assay();
        Feed feed = new Feed(bench, "_beside");
        UnrelatedModels models = new UnrelatedModels(assay, count);
        models.prepare();
        Tiny alone = tinyBatches(assay, feed);

        double first = bench.time("first apply", models::apply);
        models.check();
        List<Double> unchanged = new ArrayList<>();
        for (int i = 0; i < APPLIES; i++) {
            unchanged.add(bench.time("unchanged apply", models::apply));
            models.check();
        }
        Tiny beside = tinyBatches(assay, feed);

        // A new home is quicker than removing the models one by one.
        models.delete();
        assay.run("down");
        Folders.deleteTree(assay.home());
        assay.run("up");
        return List.of(
                new Figure.Ratio("tiny beside " + count + " models, against none", beside.median(), alone.median()),
                new Figure.Ratio("  the registry's processor time for it", beside.registry(), alone.registry()),
                new Figure.Ratio(
                        "apply of " + count + " unchanged models, against their first",
                        Report.median(unchanged, each -> each),
                        first));
    }

    @Override
    public boolean restartsTheStack() {
        return true;
    }

    private static Tiny tinyBatches(Launcher assay, Feed feed) throws IOException {
        StartingUp.awaitClassArchive(assay);
        assay.run("down");
        assay.run("up");
        ProcessHandle registry = Status.of(assay).services().stream()
                .filter(member -> member.name().equals(Service.CONTRACT.moduleName()))
                .flatMap(member -> Stream.ofNullable(member.pid()))
                .flatMap(pid -> ProcessHandle.of(pid).stream())
                .findFirst()
                .orElseThrow();
        for (int i = 0; i < WARMING; i++) {
            feed.timeNext();
        }
        double before = processorSeconds(registry);
        List<Double> seconds = new ArrayList<>();
        for (int i = 0; i < TIMED; i++) {
            seconds.add(feed.timeNext());
        }
        return new Tiny(Report.median(seconds, each -> each), (processorSeconds(registry) - before) / TIMED);
    }

    private static double processorSeconds(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
    }
}
