package dev.assay.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.ContractDraft;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.engine.Anomaly;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Profile;
import dev.assay.silver.anomaly.Baseline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded daily feeds with a weekly rhythm, growth and noise, measured and judged as silver does it. */
class SteadyFeedsTest {
    private static final int[] WIDTHS = {5, 5, 6, 8, 8, 10, 10, 12, 12, 15, 15, 20, 20, 25, 30, 40, 60, 100};
    private static final int DAYS = 64;
    private static final int INJECT_EVERY = 8;
    private static final String[] UNITS = {"100", "0.01", "1000", "0.001", "60"};

    private final List<String> blocked = new ArrayList<>();
    private final List<String> told = new ArrayList<>();
    private final List<String> missed = new ArrayList<>();
    private int clean;
    private int injected;

    /** @param sql its value, from {@code day} and {@code i} */
    private record Field(Scalar type, String sql, boolean isAmount, boolean isFilled) {}

    @Test
    void noCleanBatchIsBlockedAndEveryChangeOfUnitAndEmptiedColumnIs(@TempDir Path folder) {
        long seed = Long.getLong("assay.seed", 1);
        for (int feed = 0; feed < WIDTHS.length; feed++) {
            try (Session session = Session.open(new EngineSettings(folder, "1GB"), new Cancellation())) {
                run(session, WIDTHS[feed], new Random(1000 * seed + feed));
            }
        }
        System.out.printf(
                "%d clean batches: %d blocked, %d told. %d injected faults: %d missed.%n",
                clean, blocked.size(), told.size(), injected, missed.size());
        assertThat(clean).isGreaterThanOrEqualTo(1000);
        assertThat(blocked).isEmpty();
        assertThat(told).hasSizeLessThanOrEqualTo(clean / 50);
        assertThat(injected).isGreaterThan(200);
        assertThat(missed).isEmpty();
    }

    private void run(Session session, int width, Random random) {
        List<Field> fields = IntStream.range(0, width)
                .mapToObj(i -> field(i == 0 ? 0 : random.nextInt(7), random))
                .toList();
        List<Integer> places = IntStream.range(0, width).boxed().toList();
        Dataset dataset = ContractDraft.of(
                        "feed",
                        places.stream()
                                .map(i -> new ContractDraft.Field(
                                        "c" + i, fields.get(i).type(), false, false))
                                .toList())
                .datasets()
                .get(0);
        List<Long> sizes = sizes(random);
        session.run("""
                CREATE MACRO uniform(a, b, salt) AS (md5_number_lower(concat(a, ':', b, ':', salt)) %% 1000003 + 0.5) / 1000003;
                CREATE MACRO normal(a, b, salt) AS sqrt(-2 * ln(uniform(a, b, salt))) * cos(2 * pi() * uniform(a, b, -salt));
                CREATE TABLE feed AS SELECT day, i AS _row, %s
                FROM (SELECT day, unnest(range(([%s])[day + 1])) AS i FROM range(%s) t(day)) ORDER BY day
                """.formatted(
                Sql.join(places, i -> fields.get(i).sql() + " AS c" + i), Sql.join(sizes, String::valueOf), DAYS));
        List<Profile> recent = new ArrayList<>();
        for (int day = 0; day < DAYS; day++) {
            List<Profile> window = List.copyOf(recent.subList(0, Math.min(recent.size(), Baseline.BATCHES)));
            Baseline baseline = new Baseline(window, window);
            String rows = "(FROM feed WHERE day = " + day + ")";
            Profile.Taken taken = new ProfileSql(session, dataset, rows).take(sizes.get(day), List.of());
            List<Anomaly> found = baseline.judge(taken);
            recent.add(0, taken.profile().with(found));
            if (day < 7) {
                continue;
            }
            clean++;
            if (!found.isEmpty()) {
                (found.stream().anyMatch(Anomaly::gross) ? blocked : told).add("day " + day + ": " + found);
            }
            if (day % INJECT_EVERY == INJECT_EVERY - 1) {
                Column amount = dataset.columns()
                        .get(any(
                                places.stream()
                                        .filter(i -> fields.get(i).isAmount())
                                        .toList(),
                                random));
                Column filled = dataset.columns()
                        .get(any(
                                places.stream()
                                        .filter(i -> fields.get(i).isFilled())
                                        .toList(),
                                random));
                for (String fault : List.of(
                        "%1$s * %2$s AS %1$s".formatted(amount.name(), UNITS[random.nextInt(UNITS.length)]),
                        "if(false, %1$s, NULL) AS %1$s".formatted(filled.name()))) {
                    injected++;
                    String spoilt = "(SELECT * REPLACE (" + fault + ") FROM " + rows + ")";
                    List<Anomaly> seen =
                            baseline.judge(new ProfileSql(session, dataset, spoilt).take(sizes.get(day), List.of()));
                    if (seen.stream().noneMatch(Anomaly::gross)) {
                        missed.add("day " + day + ", " + fault + ": " + seen);
                    }
                }
            }
        }
    }

    private static int any(List<Integer> places, Random random) {
        return places.get(random.nextInt(places.size()));
    }

    /** Weekends have from a quarter of a weekday's rows to as many. */
    private static List<Long> sizes(Random random) {
        double weekday = 40 * Math.pow(8, random.nextDouble());
        double weekend = 0.25 + 0.75 * random.nextDouble();
        double growth = 1 + 0.015 * random.nextDouble();
        double noise = 0.03 + 0.17 * random.nextDouble();
        return IntStream.range(0, DAYS)
                .mapToObj(day -> Math.max(
                        Profile.FEWEST_ROWS,
                        Math.round(weekday
                                * (day % 7 >= 5 ? weekend : 1)
                                * Math.pow(growth, day)
                                * Math.exp(noise * random.nextGaussian()))))
                .toList();
    }

    private static Field field(int kind, Random random) {
        int salt = 1 + random.nextInt(1_000_000);
        String uniform = "uniform(day, i, " + salt + ")";
        String normal = "normal(day, i, " + salt + ")";
        String level = String.format(
                Locale.ROOT,
                "exp(%f + %f * day + %f * (day %% 7 >= 5)::INTEGER + %f * normal(day, -1, %d))",
                8 * random.nextDouble(),
                0.01 * random.nextDouble(),
                0.8 * random.nextDouble() - 0.4,
                0.15 * random.nextDouble(),
                salt);
        String skewed = level + " * exp(" + (0.2 + 1.3 * random.nextDouble()) + " * " + normal + ")";
        String sometimes = String.format(
                Locale.ROOT,
                "uniform(i, day, %d) < %f + %f * (day %% 7 >= 5)::INTEGER",
                salt + 1,
                0.05 + 0.75 * random.nextDouble(),
                0.2 * random.nextDouble());
        return switch (kind) {
            case 0 -> new Field(Scalar.DOUBLE, skewed, true, true);
            case 1 -> new Field(Scalar.DOUBLE, level + " * (0.5 + " + normal + ")", true, true);
            case 2 -> new Field(Scalar.DOUBLE, "CASE WHEN " + sometimes + " THEN " + skewed + " END", false, false);
            case 3 -> new Field(Scalar.INTEGER, "floor(-3 * ln(" + uniform + "))::BIGINT", false, true);
            case 4 ->
                new Field(
                        Scalar.TEXT,
                        "'kind ' || floor(" + (2 + random.nextInt(10)) + " * " + uniform
                                + " ^ (2 + (day % 7 >= 5)::INTEGER))",
                        false,
                        true);
            case 5 -> new Field(Scalar.BOOLEAN, sometimes, false, true);
            default ->
                new Field(
                        Scalar.TEXT,
                        "CASE WHEN " + uniform + " > 0.05 THEN 'note ' || " + uniform + " END",
                        false,
                        true);
        };
    }
}
