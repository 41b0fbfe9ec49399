package dev.assay.silver.anomaly;

import dev.assay.engine.Anomaly;
import dev.assay.engine.Profile;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Holds a batch against the recent accepted ones, newest first. A metric stands out only if it is further from every
 * precedent than a fixed floor, than the batches' own spread explains, and than chance does in a sample of its size.
 *
 * @param measured those whose columns were measured
 * @param all small ones too; none if the batches' sizes mean nothing
 */
public record Baseline(List<Profile> measured, List<Profile> all) {
    /** Four weeks of daily batches. */
    public static final int BATCHES = 28;

    static final int FEWEST_BATCHES = 7;

    /** Of false alarms by chance, for a whole batch: it is shared among the metrics. */
    private static final double BUDGET = 0.005;

    static final String ROWS = "rows";
    static final String SIZE_OF = "size of ";
    private static final int METRICS_OF_A_COLUMN = 4;
    private static final int FEWEST_VALUES = 8;
    private static final double SPREADS = 3;
    private static final double VOLUME_FLOOR = Math.log(1.6);
    private static final double SIZE_FLOOR = Math.log(2);
    private static final double SHARE_FLOOR = 0.25;
    private static final double GROSS_SIZE = Math.log(20);
    private static final double SAME_UNIT = Math.log(5);

    /** What a share counts, and from which usual level its collapse is gross. */
    enum Share {
        FILLED("filled", 0.5),
        NON_ZERO("other than zero", 0.95),
        NEGATIVE("negative", Double.POSITIVE_INFINITY);

        private final String word;
        private final double grossFrom;

        Share(String word, double grossFrom) {
            this.word = word;
            this.grossFrom = grossFrom;
        }

        String in(String column) {
            return word + " in " + column;
        }
    }

    public List<Anomaly> judge(Profile.Taken batch) {
        if (measured.size() < FEWEST_BATCHES) {
            return List.of();
        }
        List<Anomaly> found = judgeWhole(batch);
        if (batch.profile().columns().stream().allMatch(column -> column.range() == null)) {
            return found;
        }
        for (Profile.End end : Profile.End.values()) {
            for (Anomaly odd : oddAt(end, batch)) {
                found.removeIf(known -> known.metric().equals(odd.metric()) && !known.gross());
                if (found.stream().noneMatch(known -> known.metric().equals(odd.metric()))) {
                    found.add(odd);
                }
            }
        }
        return found;
    }

    /** Files may differ every day, so one is odd only if it is like neither end of the earlier batches. */
    private List<Anomaly> oddAt(Profile.End end, Profile.Taken batch) {
        Profile.Taken file = new Profile.Taken(batch.profile().at(end), batch.names(), batch.ends());
        List<String> unlikeTheGreatest =
                grossAgainst(Profile.End.GREATEST, file).map(Anomaly::metric).toList();
        return grossAgainst(Profile.End.LEAST, file)
                .filter(odd -> unlikeTheGreatest.contains(odd.metric()))
                .map(odd -> new Anomaly(
                        odd.metric(),
                        true,
                        odd.usual(),
                        "in " + fileAt(end, odd.metric(), batch) + ", " + odd.description()))
                .toList();
    }

    private static String fileAt(Profile.End end, String metric, Profile.Taken batch) {
        for (Map.Entry<String, Profile.EndFiles> column : batch.ends().entrySet()) {
            Profile.EndFiles files = column.getValue();
            if (metric.equals(SIZE_OF + column.getKey())) {
                return end == Profile.End.LEAST ? files.smallest() : files.largest();
            }
            if (metric.equals(Share.FILLED.in(column.getKey()))) {
                return files.leastFilled();
            }
        }
        return "one of its files";
    }

    private Stream<Anomaly> grossAgainst(Profile.End end, Profile.Taken file) {
        return new Baseline(measured.stream().map(earlier -> earlier.at(end)).toList(), List.of())
                .judgeWhole(file).stream().filter(Anomaly::gross);
    }

    private List<Anomaly> judgeWhole(Profile.Taken batch) {
        Profile profile = batch.profile();
        List<Anomaly> found = new ArrayList<>();
        volume(profile.rows()).ifPresent(found::add);
        double sigmas = Math.sqrt(
                2 * Math.log((1 + METRICS_OF_A_COLUMN * profile.columns().size()) / BUDGET));
        for (Profile.Column column : profile.columns()) {
            String name = column.name();
            share(name, Share.FILLED, column.filled(), profile.sampled(), sigmas, each -> Optional.of(each.filled()))
                    .ifPresent(found::add);
            numbers(column).ifPresent(numbers -> {
                share(
                                name,
                                Share.NON_ZERO,
                                numbers.nonZero(),
                                numbers.count(),
                                sigmas,
                                each -> numbers(each).map(Profile.Numbers::nonZero))
                        .ifPresent(found::add);
                share(
                                name,
                                Share.NEGATIVE,
                                numbers.negative(),
                                numbers.count(),
                                sigmas,
                                each -> numbers(each).map(Profile.Numbers::negative))
                        .ifPresent(found::add);
            });
            sized(column).flatMap(numbers -> size(name, numbers, sigmas)).ifPresent(found::add);
            new Mixes(measured, name)
                    .judge(column, profile.sampled(), batch.names())
                    .ifPresent(found::add);
        }
        return found;
    }

    private Optional<Anomaly> volume(long rows) {
        double value = Math.log1p((double) rows);
        return Series.of(all, ROWS, each -> Optional.of(Math.log1p((double) each.rows())))
                .filter(series -> series.gapTo(value) > Math.max(VOLUME_FLOOR, SPREADS * series.spread()))
                .map(series -> String.format(Locale.ROOT, "about %,d", Math.round(Math.expm1(series.median()))))
                .map(usual -> new Anomaly(
                        ROWS,
                        false,
                        usual,
                        String.format(Locale.ROOT, "it has %,d row%s; usually %s", rows, rows == 1 ? "" : "s", usual)));
    }

    private Optional<Anomaly> size(String column, Profile.Numbers numbers, double sigmas) {
        String metric = SIZE_OF + column;
        double value = numbers.logSize();
        double error = numbers.logSpread() / Math.sqrt(numbers.count() * numbers.nonZero());
        return series(metric, column, each -> sized(each).map(Profile.Numbers::logSize))
                .map(series -> series.sinceLastLevel(SAME_UNIT))
                .flatMap(series -> {
                    double shift = value - series.median();
                    double gap = series.gapTo(value);
                    boolean gross = Math.abs(shift) >= GROSS_SIZE
                            && series.gapToAllowed(value) > max(SAME_UNIT, 2 * series.spread(), SPREADS * error);
                    boolean taught = series.points().get(0).gross() && series.gapToNewest(value) <= SIZE_FLOOR;
                    if (!gross && (taught || gap <= max(SIZE_FLOOR, SPREADS * series.spread(), sigmas * error))) {
                        return Optional.empty();
                    }
                    String usual = "about " + rounded(series.median(), 3);
                    return Optional.of(new Anomaly(
                            metric,
                            gross,
                            usual,
                            "%s is typically %s; usually %s, so it is %s times %s"
                                    .formatted(
                                            column,
                                            rounded(value, 3),
                                            usual,
                                            rounded(Math.abs(shift), 2),
                                            shift > 0 ? "larger" : "smaller")));
                });
    }

    private Optional<Anomaly> share(
            String column,
            Share share,
            double value,
            long among,
            double sigmas,
            Function<Profile.Column, Optional<Double>> earlier) {
        String metric = share.in(column);
        return series(metric, column, earlier)
                .map(series -> series.sinceLastLevel(SHARE_FLOOR))
                .flatMap(series -> {
                    double usual = series.median();
                    double gap = series.gapTo(value);
                    double error = Math.sqrt(usual * (1 - usual) / among);
                    boolean gross = usual >= share.grossFrom
                            && value <= usual / 10
                            && series.gapToAllowed(value) > max(SHARE_FLOOR, series.spread(), 2 * error);
                    boolean taught = series.points().get(0).gross() && series.gapToNewest(value) <= SHARE_FLOOR;
                    if (!gross && (taught || gap <= max(SHARE_FLOOR, SPREADS * series.spread(), sigmas * error))) {
                        return Optional.empty();
                    }
                    return Optional.of(new Anomaly(
                            metric,
                            gross,
                            percent(usual),
                            "%s is %s in %s of the rows; usually in %s"
                                    .formatted(column, share.word, percent(value), percent(usual))));
                });
    }

    private Optional<Series> series(String metric, String column, Function<Profile.Column, Optional<Double>> value) {
        return Series.of(measured, metric, each -> each.column(column).flatMap(value));
    }

    static Optional<Profile.Numbers> numbers(Profile.Column column) {
        return Optional.ofNullable(column.numbers()).filter(numbers -> numbers.count() >= FEWEST_VALUES);
    }

    static Optional<Profile.Numbers> sized(Profile.Column column) {
        return numbers(column).filter(numbers -> numbers.count() * numbers.nonZero() >= FEWEST_VALUES);
    }

    private static double max(double floor, double spread, double chance) {
        return Math.max(floor, Math.max(spread, chance));
    }

    private static String rounded(double logarithm, int digits) {
        double size = Math.min(Math.exp(logarithm), Double.MAX_VALUE);
        BigDecimal number =
                BigDecimal.valueOf(size).round(new MathContext(digits)).stripTrailingZeros();
        return Math.abs(number.scale()) > 12 ? number.toString() : number.toPlainString();
    }

    static String percent(double share) {
        return Math.round(100 * share) + "%";
    }
}
