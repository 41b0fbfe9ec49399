package dev.assay.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Tiny batches around the last of many, against those around the tenth. The tenth are those of a second dataset, and
 * the two take turns, so that neither meets warmer services or a quieter machine.
 */
record ManyBatches(int count) implements Measure {
    static final int EARLY = 10;

    private static final int EACH_SIDE = 7;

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
}
