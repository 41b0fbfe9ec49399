package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.RowCounts;
import dev.assay.silver.TimelineModel.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded. {@code -Dassay.seeds=50} tries more. */
class AnyOrderTest {
    private static final int BATCHES = 5;
    private static final int KEYS = 40;
    private static final List<String> STATES = List.of("a", "a", "a", "b", "b", "d", "bad");

    @TempDir
    Path folder;

    static Stream<Arguments> cases() {
        List<String> settings = List.of(
                "",
                "sequence",
                "deletes",
                "sequence deletes",
                "history deletes",
                "history sequence deletes",
                "snapshot",
                "snapshot history sequence");
        return IntStream.range(0, Integer.getInteger("assay.seeds", 1) * settings.size())
                .mapToObj(seed -> Arguments.of(seed, settings.get(seed % settings.size())));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void batchesInAnyOrderWithRepeatsGiveWhatTheModelAndARebuildGive(long seed, String traits) {
        Random random = new Random(seed);
        TimelineModel model =
                new TimelineModel(traits.contains("snapshot"), traits.contains("sequence"), traits.contains("deletes"));
        TestLake lake = lake(model, traits.contains("history"));
        Map<Long, List<Row>> sent = new TreeMap<>();
        List<BronzeBatch> order = new ArrayList<>();
        for (long batch = 1; batch <= BATCHES; batch++) {
            sent.put(batch, rows(random, batch));
            order.add(lake.land(csv(sent.get(batch))));
        }
        // The first two stay in turn, which is another path through the merge.
        order.add(order.get(random.nextInt(BATCHES)));
        Collections.shuffle(order.subList(random.nextInt(2) * 2, order.size()), random);

        Map<Long, List<Row>> accepted = new TreeMap<>();
        for (BronzeBatch batch : order) {
            int before = model.silver(accepted).size();
            RowCounts counts = lake.promote(batch).rows();
            if (accepted.put(batch.batchId(), sent.get(batch.batchId())) == null) {
                assertThat(accountedFor(counts)).isEqualTo(batch.rows());
                assertThat(counts.rejected())
                        .isEqualTo(sent.get(batch.batchId()).stream()
                                .filter(row -> !row.isGood())
                                .count());
                assertThat(before + counts.inserted() - counts.deleted() - counts.removed())
                        .isEqualTo(model.silver(accepted).size());
            }
            assertHolds(lake, model, accepted);
        }

        assertThat(lake.silver().rebuild(lake.major, Order.plain("rebuild"))).isPresent();
        assertHolds(lake, model, accepted);
        long reverted = 1L + random.nextInt(BATCHES);
        assertThat(lake.silver().revert(lake.major, reverted, Order.plain("revert")))
                .isPresent();
        accepted.remove(reverted);
        assertHolds(lake, model, accepted);

        accepted.put(BATCHES + 1L, rows(random, BATCHES + 1L));
        lake.load(csv(accepted.get(BATCHES + 1L)));
        assertHolds(lake, model, accepted);
    }

    private TestLake lake(TimelineModel model, boolean history) {
        List<String> settings = new ArrayList<>(List.of("maxRejectedPercent: 100", "history: " + history));
        if (model.snapshots()) {
            settings.addAll(List.of("loadMode: snapshot", "maxRemovedPercent: 100"));
        }
        if (model.sequenced()) {
            settings.add("sequenceBy: seq");
        }
        if (model.deletes()) {
            settings.add("deleteWhen: \"state = 'd'\"");
        }
        return new TestLake(folder)
                .contract(
                        "1.0.0",
                        settings,
                        "name: id, logicalType: integer, primaryKey: true",
                        "name: state, logicalType: string, logicalTypeOptions: {enum: [a, b, d]}",
                        "name: seq, logicalType: integer");
    }

    private static List<Row> rows(Random random, long batch) {
        boolean unreadableKey = random.nextInt(4) == 0;
        return IntStream.rangeClosed(1, 60)
                .mapToObj(number -> new Row(
                        unreadableKey && number == 9 ? null : Integer.valueOf(random.nextInt(KEYS)),
                        STATES.get(random.nextInt(STATES.size())),
                        random.nextInt(3) + (int) batch / 2,
                        batch,
                        number))
                .toList();
    }

    private static String csv(List<Row> rows) {
        return rows.stream()
                .map(row -> (row.id() == null ? "?" : row.id().toString()) + "," + row.state() + "," + row.seq() + "\n")
                .collect(Collectors.joining("", "id,state,seq\n", ""));
    }

    private static void assertHolds(TestLake lake, TimelineModel model, Map<Long, List<Row>> accepted) {
        assertThat(lake.rows("FROM silver.t_v1 ORDER BY id")).isEqualTo(model.silver(accepted));
        if (lake.major.history().isPresent()) {
            // The test lake ingests batch N at second N - 1.
            String moments = model.isOrderedBySequence()
                    ? ""
                    : "REPLACE (second(_valid_from) + 1 AS _valid_from, second(_valid_to) + 1 AS _valid_to)";
            assertThat(lake.rows("SELECT * " + moments + " FROM silver.t_history_v1 ORDER BY id, _valid_from"))
                    .isEqualTo(model.history(accepted));
        }
    }

    static long accountedFor(RowCounts rows) {
        return rows.inserted()
                + rows.updated()
                + rows.deleted()
                + rows.unchanged()
                + rows.superseded()
                + rows.rejected()
                + rows.erased()
                + rows.held();
    }
}
