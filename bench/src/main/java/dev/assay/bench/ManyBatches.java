package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Tiny batches around the last of many, against those around the tenth. The tenth are those of a second dataset, and
 * the two take turns, so that neither meets warmer services or a quieter machine.
 */
record ManyBatches(int count) implements Measure {
    static final int EARLY = 10;

    private static final int EACH_SIDE = 7;
    private static final int CHECK_EVERY = 100;

    @Override
    public List<Figure> take(Workbench bench, int round) throws IOException {
        List<Double> late = new ArrayList<>();
        List<Double> early = new ArrayList<>();
        try (Feed old = new Feed(bench, "_old");
                Feed young = new Feed(bench, "_young")) {
            old.loadUpTo(count - EACH_SIDE);
            young.loadUpTo(EARLY - EACH_SIDE);
            for (int i = -EACH_SIDE; i <= EACH_SIDE; i++) {
                late.add(old.timeNext());
                early.add(young.timeNext());
            }
        }
        String name = "tiny batch " + count + ", against batch " + EARLY;
        return List.of(
                new Figure.Ratio(name, Report.median(late, each -> each), Report.median(early, each -> each)),
                new Figure.Ratio(name + ", by the means", mean(late), mean(early)));
    }

    @Override
    public boolean repeats() {
        return false;
    }

    private static double mean(List<Double> seconds) {
        return seconds.stream().mapToDouble(each -> each).average().orElseThrow();
    }

    /** A dataset that has had the first file, and takes tiny batches that each change five other orders. */
    private static final class Feed implements AutoCloseable {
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
            Path project = bench.writeProject(
                    "batches" + suffix, suffix, text -> text.replaceAll("\\borders\\b", "orders" + suffix));
            this.assay = AssayContender.applying(bench.assay(), project, suffix);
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
            for (int i = 0; i < 5; i++) {
                long key = (i * (rows / 5L) + sent * 7L) % rows;
                // Later than any of the first file's, and at a place in the stream that has no flaw.
                Order order = new Order(300L * (rows / 100 + sent) + i, key, (int) (key * 365 / rows), true);
                tally.add(order);
                lines.add(order.line());
            }
            return Files.write(bench.assay().work().resolve("tiny-" + sent + ".csv"), lines);
        }

        @Override
        public void close() {
            assay.close();
        }
    }
}
