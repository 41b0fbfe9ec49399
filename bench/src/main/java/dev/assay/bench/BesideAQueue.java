package dev.assay.bench;

import dev.assay.api.batches.LoadRequest;
import dev.assay.api.runs.Run;
import dev.assay.client.ApiClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Tiny batches while another dataset takes the first file and has five more batches behind it, against tiny ones alone. */
record BesideAQueue() implements Measure {
    private static final int QUEUED = 5;
    private static final int ALONE = 5;
    private static final String SUFFIX = "_beside";

    @Override
    public List<Figure> take(Workbench bench, int round) throws IOException {
        Workload workload = bench.workload();
        Sender sender = new Sender(bench.assay());
        List<Double> alone = new ArrayList<>();
        List<Double> beside = new ArrayList<>();
        try (AssayContender busy = bench.contender();
                AssayContender other = bench.contender(SUFFIX)) {
            Tally ofBusy = new Tally(workload.rows());
            List<LoadRequest> loads = new ArrayList<>();
            for (int i = 0; i <= QUEUED; i++) {
                Batch batch = i == 0 ? Batch.LOAD : Batch.DELTA;
                batch.orders(workload.rows()).forEach(ofBusy::add);
                loads.add(uploaded(sender.api(), workload.csv(batch)));
            }
            Tiny tiny = new Tiny(bench, other);
            tiny.load("first");
            for (int i = 0; i < ALONE; i++) {
                alone.add(tiny.load("alone"));
            }

            List<Run> runs = loads.stream()
                    .map(load -> sender.api().ingest().load(load, null))
                    .toList();
            do {
                beside.add(tiny.load("beside the queue"));
            } while (sender.api().runs().get(runs.get(0).runId()).endedAt() == null);
            runs.forEach(sender::await);
            Workbench.require("orders", busy.answer(), ofBusy.answer());
            Workbench.require("orders" + SUFFIX, other.answer(), tiny.tally.answer());
        }
        double usual = Report.median(alone, seconds -> seconds);
        return List.of(
                new Figure.Ratio(
                        "tiny beside a big load and " + QUEUED + " queued, the slowest",
                        Collections.max(beside),
                        usual),
                new Figure.Ratio("  the median", Report.median(beside, seconds -> seconds), usual));
    }

    private static LoadRequest uploaded(ApiClient api, Path file) {
        String id = api.ingest()
                .upload("orders", file.getFileName().toString(), out -> Files.copy(file, out))
                .uploadId();
        return new LoadRequest("orders", null, List.of(id), true);
    }

    /** Each batch updates the same five orders. */
    private static final class Tiny {
        private final Workbench bench;
        private final AssayContender dataset;
        private final Tally tally = new Tally(Bench.FEWEST_ROWS);
        private long serial;

        Tiny(Workbench bench, AssayContender dataset) {
            this.bench = bench;
            this.dataset = dataset;
        }

        double load(String when) throws IOException {
            // Clear of the serials that have a flaw, one of which would block so small a batch.
            List<Order> orders = LongStream.range(0, 5)
                    .mapToObj(key -> new Order(serial + key + 1, key, 0, true))
                    .toList();
            serial += 300;
            orders.forEach(tally::add);
            Path file = Files.write(
                    bench.assay().work().resolve("beside.csv"),
                    Stream.concat(Stream.of(Order.HEADER), orders.stream().map(Order::line))
                            .toList());
            return bench.time("tiny, " + when, () -> dataset.load(file));
        }
    }
}
