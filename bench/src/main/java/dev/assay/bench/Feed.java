package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A dataset that has had the first file, and takes tiny batches that each change five other orders. */
final class Feed implements AutoCloseable {
    private static final int CHECK_EVERY = 100;

    private final Workbench bench;
    private final AssayContender assay;
    private final Sender sender;
    private final Tally tally;
    private final int rows;
    private int sent;

    Feed(Workbench bench, String suffix) throws IOException {
        this.bench = bench;
        this.sender = new Sender(bench.assay());
        this.rows = bench.workload().rows();
        this.tally = new Tally(rows);
        this.assay = bench.contender(suffix);
        Batch.LOAD.orders(rows).forEach(tally::add);
        bench.load("orders" + suffix, assay, bench.workload().csv(Batch.LOAD), tally.answer());
    }

    /** Stops short of this batch. */
    void loadUpTo(int batch) throws IOException {
        while (sent + 1 < batch) {
            if ((sent + 1) % CHECK_EVERY == 0) {
                sender.awaitAll();
                timeNext();
            } else {
                sender.send("orders" + assay.suffix(), next());
            }
        }
        sender.awaitAll();
    }

    double timeNext() throws IOException {
        Path file = next();
        return bench.load("orders" + assay.suffix(), assay, file, tally.answer());
    }

    private Path next() throws IOException {
        sent++;
        List<String> lines = new ArrayList<>(List.of(Order.HEADER));
        Order.fiveUpdates(rows, sent).forEach(order -> {
            tally.add(order);
            lines.add(order.line());
        });
        return Files.write(bench.assay().work().resolve("tiny-" + sent + ".csv"), lines);
    }

    @Override
    public void close() {
        assay.close();
    }
}
