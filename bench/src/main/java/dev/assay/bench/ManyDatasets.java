package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Tiny batches into twenty datasets at once, against one alone. Each has its model, and a twentieth of the rows. */
record ManyDatasets() implements Measure {
    private static final int AT_ONCE = 20;

    @Override
    public List<Figure> take(Workbench bench, int round) throws IOException {
        Workload workload = new Workload(
                Math.max(Bench.FEWEST_ROWS, bench.workload().rows() / AT_ONCE),
                bench.assay().work().resolve("many"));
        List<AssayContender> datasets = new ArrayList<>();
        for (int number = 0; number <= AT_ONCE; number++) {
            AssayContender dataset = bench.contender("_" + number);
            dataset.load(workload.csv(Batch.LOAD));
            dataset.load(workload.csv(Batch.DELTA));
            datasets.add(dataset);
        }
        Path tiny = workload.csv(Batch.TINY);
        double one = bench.time("one dataset", () -> datasets.get(AT_ONCE).load(tiny));
        double many = bench.time(AT_ONCE + " datasets", () -> loadTogether(datasets.subList(0, AT_ONCE), tiny));
        for (AssayContender dataset : datasets) {
            Workbench.require("orders" + dataset.suffix(), dataset.answer(), workload.expected(Batch.TINY));
            dataset.close();
        }
        return List.of(new Figure.Ratio("tiny in " + AT_ONCE + " datasets at once, against one", many, one));
    }

    private static void loadTogether(List<AssayContender> datasets, Path file) {
        List<CompletableFuture<Void>> loads = datasets.stream()
                .map(dataset -> CompletableFuture.runAsync(() -> dataset.load(file), task -> new Thread(task).start()))
                .toList();
        loads.forEach(CompletableFuture::join);
    }
}
