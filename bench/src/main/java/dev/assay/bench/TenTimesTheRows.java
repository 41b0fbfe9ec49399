package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The time of a load ten times as large, and the most memory that any process of the stack has held by its end. */
final class TenTimesTheRows implements Measure {
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*([0-9]+) kB");

    private @Nullable Workload large;

    @Override
    public List<Figure> take(Workbench bench, int round) throws IOException {
        double usual = bench.plain(round).of(Batch.LOAD);
        if (large == null) {
            large = new Workload(
                    Math.multiplyExact(bench.workload().rows(), 10),
                    bench.assay().work().resolve("large"));
        }
        List<Figure> figures = new ArrayList<>();
        try (AssayContender assay = bench.contender()) {
            double seconds = bench.load("Assay, tenfold", assay, large.csv(Batch.LOAD), large.expected(Batch.LOAD));
            figures.add(new Figure.Ratio("load of ten times the rows, against the load", seconds, usual));
            figures.addAll(assay.layers("tenfold", seconds));
        }
        Status.of(bench.assay()).services().stream()
                .flatMap(member -> Stream.ofNullable(member.pid()))
                .flatMap(pid -> peakBytes(pid).stream())
                .max(Comparator.naturalOrder())
                .ifPresent(bytes -> figures.add(new Figure.Amount("largest process", bytes / 1e9, "GB")));
        return figures;
    }

    /** Only Linux keeps it. */
    private static Optional<Long> peakBytes(long pid) {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc", Long.toString(pid), "status")));
            return peak.find() ? Optional.of(Long.parseLong(peak.group(1)) * 1024) : Optional.empty();
        } catch (IOException noSuchFile) {
            return Optional.empty();
        }
    }
}
