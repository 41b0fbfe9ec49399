package dev.assay.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.core.TableName;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded. {@code -Dassay.seeds=20} tries more. */
class InterleavingTest {
    private static final int BATCHES = 6;
    private static final List<List<String>> SETTINGS = List.of(
            List.of("history: true", "deleteWhen: \"op = 'D'\"", "sequenceBy: amount"),
            List.of("partitionBy: day", "deleteWhen: \"op = 'D'\""));

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("assay.seeds", 1) * SETTINGS.size());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void loadsAndUpkeepInAnyOrderGiveTheTablesThatLoadsAloneGive(int seed) {
        Random random = new Random(seed);
        String[] settings = SETTINGS.get(seed % SETTINGS.size()).toArray(String[]::new);
        Shop plain = new Shop(folder.resolve("plain"), settings).with(AutoCompaction.SURPLUS, "1000");
        Shop kept = new Shop(folder.resolve("kept"), settings).hasty();
        Map<Long, List<String>> versions = new TreeMap<>();

        for (int batch = 1; batch <= BATCHES; batch++) {
            String rows = rows(random);
            RowCounts expected = plain.load(rows).rows();
            assertThat(loadBesideUpkeep(kept, rows, random).rows()).isEqualTo(expected);
            versions.put(plain.silver().number().orElseThrow(), plain.rows(plain.silver()));
            if (batch == BATCHES || random.nextInt(3) == 0) {
                assertThat(statuses(kept)).isEqualTo(statuses(plain));
            }
        }

        assertSameTables(kept, plain);
        TableHistory history = new TableHistory(kept.silver());
        history.versions()
                .forEach(version -> assertThat(kept.rows(history.version(version.version())))
                        .isEqualTo(versions.get(version.version())));
        kept.maintain(Shop.tomorrow(), false);
        assertThat(statuses(kept)).containsOnly(ModelOutcome.Status.CURRENT);
        Stream.of(plain, kept).forEach(shop -> shop.lake.silver().revert(shop.lake.major, 2, Order.plain("revert")));
        assertSameTables(kept, plain);
    }

    private static Verdict loadBesideUpkeep(Shop shop, String rows, Random random) {
        Instant window = random.nextInt(4) == 0 ? Shop.tomorrow() : Instant.EPOCH;
        TestLake lake = shop.lake;
        switch (random.nextInt(5)) {
            case 0 -> shop.maintain(window, false);
            case 1 ->
                lake.catalog.atNextCommit(random.nextBoolean() ? "bronze.t" : "silver.t_v1", commit -> {
                    shop.maintain(window, false);
                    commit.run();
                });
            case 2 -> {
                List<Verdict> overtaking = new ArrayList<>();
                lake.catalog.atNextCommit("silver.t_v1", commit -> {
                    overtaking.add(shop.load(rows));
                    commit.run();
                });
                shop.maintain(window, false);
                lake.catalog.atNextCommit("no table", Runnable::run);
                return overtaking.isEmpty() ? shop.load(rows) : overtaking.get(0);
            }
            case 3 -> {
                lake.catalog.atNextCommit("quarantine.t_v1", commit -> {
                    throw new IllegalStateException("crash");
                });
                try {
                    shop.maintain(window, false);
                } catch (IllegalStateException e) {
                    assertThat(e).hasMessage("crash");
                }
                lake.catalog.atNextCommit("no table", Runnable::run);
            }
            default -> {}
        }
        return shop.load(rows);
    }

    private static List<ModelOutcome.Status> statuses(Shop shop) {
        return shop.build().stream().map(ModelOutcome::status).toList();
    }

    private static void assertSameTables(Shop kept, Shop plain) {
        assertThat(kept.tables()).isEqualTo(plain.tables());
        for (TableName name : plain.tables()) {
            TableVersion actual = kept.lake.lake.get(name);
            TableVersion expected = plain.lake.lake.get(name);
            assertThat(kept.rows(actual))
                    .as("%s", name)
                    .isEqualTo(plain.rows(expected))
                    .hasSize((int) actual.rows());
            assertThat(actual.number()).as("%s", name).isEqualTo(expected.number());
            assertThat(actual.ofSnapshot(Stamp.BATCHES)).isEqualTo(expected.ofSnapshot(Stamp.BATCHES));
        }
    }

    private static String rows(Random random) {
        return IntStream.range(0, 6)
                .mapToObj(row -> "%s,2026-05-0%s,%s,%s\n"
                        .formatted(
                                row == 0 ? "bad" : random.nextInt(12),
                                1 + random.nextInt(3),
                                random.nextInt(50),
                                random.nextInt(5) == 0 ? "D" : ""))
                .collect(Collectors.joining());
    }
}
