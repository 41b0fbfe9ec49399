package dev.assay.query.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Verdict;
import dev.assay.api.freshness.Arrival;
import dev.assay.api.freshness.Freshness;
import dev.assay.api.freshness.Freshness.Cause;
import dev.assay.api.freshness.Freshness.State;
import dev.assay.api.freshness.Sla;
import dev.assay.api.freshness.Sla.Promise;
import dev.assay.api.freshness.Standing;
import dev.assay.api.notifications.Delivery;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.core.TableName;
import dev.assay.maintenance.Cleanup;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On one day, with the promise made at midnight. */
class FreshnessJudgeTest implements Deliveries {
    private static final Promise BY_BATCH = new Promise("PT30M", null, null);
    private static final Promise BY_COLUMN = new Promise("PT30M", "at", null);
    private static final String SILVER = "silver.t_v1";

    private final Map<Long, Instant> sent = new HashMap<>();
    private final Map<TableName, Sla> slas = new HashMap<>();
    private TestLake lake;

    @BeforeEach
    void open(@TempDir Path folder) {
        lake = new TestLake(folder).contract("1.0.0", List.of(), "name: at, logicalType: timestamp");
    }

    @Override
    public Optional<Arrival> lastArrival(String dataset) {
        return last(new DatasetMajor(dataset, 1), any -> true)
                .map(batch -> new Arrival(dataset, batch.batchId(), batch.at(), List.of()));
    }

    @Override
    public Optional<Delivery> last(DatasetMajor major, Predicate<Delivery> wanted) {
        return sent.entrySet().stream()
                .map(batch -> new Delivery(
                        batch.getKey(),
                        batch.getValue(),
                        lake.ledger
                                .find("t", 1, batch.getKey())
                                .map(verdict -> new Standing(batch.getKey(), !verdict.blocked(), verdict.blocked()))
                                .orElse(null)))
                .filter(wanted)
                .max(Comparator.comparing(Delivery::at));
    }

    private static Instant at(String time) {
        return Instant.parse("2026-08-20T" + time + ":00Z");
    }

    private BronzeBatch land(String time, String value) {
        BronzeBatch batch = lake.land("at\n" + value);
        sent.put(batch.batchId(), at(time));
        return batch;
    }

    private Verdict load(String time, String value) {
        return lake.promote(land(time, value));
    }

    private void promise(String name, Promise... promises) {
        TableName table = TableName.parse(name);
        List<TableName> inputs = table.layer().holdsModels() ? List.of(TableName.parse(SILVER)) : null;
        slas.put(table, new Sla(table, null, List.of(promises), at("00:00"), inputs, null));
    }

    private Freshness judge(String table, String now) {
        return new FreshnessJudge(lake.lake, this, new NewestValues(lake.settings), List.copyOf(slas.values()), at(now))
                .judge(slas.get(TableName.parse(table)));
    }

    private Cause staleBecause(String table, String now) {
        Freshness found = judge(table, now);
        assertThat(found.state()).isEqualTo(State.STALE);
        return found.breach().cause();
    }

    @ParameterizedTest
    @CsvSource({
        "logicalType: timestamp, 2026-08-20T09:00:00Z",
        "logicalType: timestamp, 2026-08-20T18:00:00+09:00",
        "physicalType: timestamp_ntz, 2026-08-20 09:00:00"
    })
    void theHostsZonePlaysNoPart(String type, String nine) {
        TimeZone host = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
        try {
            lake.contract("1.0.0", List.of(), "name: at, " + type);
            promise(SILVER, BY_COLUMN);
            load("09:05", nine);

            assertThat(judge(SILVER, "09:10").state()).isEqualTo(State.FRESH);
            assertThat(judge(SILVER, "09:10").deadline().asOf()).isEqualTo(at("09:00"));
            assertThat(judge(SILVER, "09:30").state()).isEqualTo(State.FRESH);
            assertThat(staleBecause(SILVER, "09:31")).isEqualTo(Cause.OLD_ROWS);
        } finally {
            TimeZone.setDefault(host);
        }
    }

    @Test
    void aTableWithNoRowsIsEmptyAndInTimeOverdue() {
        promise(SILVER, BY_COLUMN);
        assertThat(judge(SILVER, "00:59").state()).isEqualTo(State.EMPTY);
        assertThat(judge(SILVER, "00:59").breach()).isNull();
        assertThat(judge(SILVER, "01:01").state()).isEqualTo(State.EMPTY);
        assertThat(judge(SILVER, "01:01").breach().detail()).isEqualTo("No batch of t has ever arrived.");

        load("09:00", "");
        assertThat(judge(SILVER, "09:10").state()).isEqualTo(State.EMPTY);
        assertThat(judge(SILVER, "09:10").breach()).isNull();
    }

    @Test
    void aDateCountsFromItsStartAndOneInTheFutureFromItsDelivery() {
        lake.contract("1.0.0", List.of(), "name: at, logicalType: date");
        promise(SILVER, BY_COLUMN);
        load("08:00", "2026-08-20");
        assertThat(judge(SILVER, "08:10").deadline().asOf()).isEqualTo(at("00:00"));

        load("09:00", "2099-01-01");
        assertThat(staleBecause(SILVER, "09:31")).isEqualTo(Cause.NEVER_ARRIVED);
    }

    @Test
    void itTellsWhatNeverArrivedFromWhatIsStuck() {
        promise("bronze.t", BY_BATCH);
        promise(SILVER, BY_BATCH);
        load("08:00", "2026-08-20T08:00:00Z");
        assertThat(staleBecause("bronze.t", "09:00")).isEqualTo(Cause.NEVER_ARRIVED);
        assertThat(staleBecause(SILVER, "09:00")).isEqualTo(Cause.NEVER_ARRIVED);

        BronzeBatch bad = land("09:00", "soon");
        assertThat(staleBecause(SILVER, "09:10")).isEqualTo(Cause.UNPUBLISHED);
        lake.promote(bad);
        assertThat(staleBecause(SILVER, "09:10")).isEqualTo(Cause.BLOCKED);
        assertThat(judge(SILVER, "09:10").breach().batchId()).isEqualTo(2);
        assertThat(judge("bronze.t", "09:10").state()).isEqualTo(State.FRESH);

        // The first batch is sent again.
        sent.put(1L, at("09:15"));
        assertThat(judge(SILVER, "09:20").state()).isEqualTo(State.FRESH);
    }

    @Test
    void aHistoryReachesAsFarAsItsDataset() {
        lake.contract("1.0.0", List.of("history: true"), "name: at, logicalType: timestamp, primaryKey: true");
        promise("gold.m", BY_BATCH);
        load("09:00", "2026-08-20T09:00:00Z");
        lake.build("gold.m", "FROM silver.t_history_v1");

        assertThat(judge("gold.m", "09:10").deadline().asOf()).isEqualTo(at("09:00"));
        assertThat(judge("gold.m", "09:40").breach().detail()).startsWith("No batch of t has arrived");
    }

    @Test
    void rebuildingMakesNothingFresh() {
        promise(SILVER, BY_BATCH);
        promise("gold.m", BY_BATCH);
        load("08:00", "2026-08-20T08:00:00Z");
        lake.contract("1.1.0", List.of(), "name: at, logicalType: timestamp", "name: more, logicalType: string");
        assertThat(lake.silver().conform(lake.major, Order.plain("run"))).isPresent();
        lake.build("gold.m", "FROM silver.t_v1");

        assertThat(judge(SILVER, "09:00").deadline().asOf()).isEqualTo(at("08:00"));
        assertThat(staleBecause("gold.m", "09:00")).isEqualTo(Cause.NEVER_ARRIVED);
    }

    @Test
    void aModelIsNoFresherThanTheInputsThatItRead() {
        promise(SILVER, BY_COLUMN);
        promise("gold.m");
        promise("platinum.p", new Promise("PT2H", "at", null));
        assertThat(judge("gold.m", "00:10").state()).isEqualTo(State.EMPTY);
        load("08:00", "2026-08-20T07:55:00Z");
        lake.build("gold.m", "SELECT now() AS \"at\" FROM silver.t_v1");
        lake.build("platinum.p", "FROM gold.m");
        load("09:00", "2026-08-20T08:55:00Z");

        assertThat(judge(SILVER, "09:10").state()).isEqualTo(State.FRESH);
        assertThat(staleBecause("gold.m", "09:10")).isEqualTo(Cause.NOT_BUILT);
        assertThat(judge("gold.m", "09:10").deadline().asOf()).isEqualTo(at("07:55"));

        lake.build("gold.m", "SELECT now() AS \"at\" FROM silver.t_v1");
        assertThat(judge("gold.m", "09:10").state()).isEqualTo(State.FRESH);
        assertThat(staleBecause("platinum.p", "09:10")).isEqualTo(Cause.NOT_BUILT);
        assertThat(judge("platinum.p", "09:10").deadline().promisedBy()).hasToString(SILVER);
        assertThat(judge("platinum.p", "10:10").deadline().promisedBy()).hasToString("platinum.p");
    }

    @Test
    void aModelStaysFreshWhenTheVersionThatItReadHasExpired() {
        promise("gold.m", BY_BATCH);
        load("09:00", "2026-08-20T09:00:00Z");
        lake.build("gold.m", "FROM " + SILVER);
        lake.silver().rebuild(lake.major, Order.plain("rebuild"));
        lake.silver().tidy(lake.major, Cleanup.before(Instant.now().plusSeconds(1)), Order.plain("maintain"));
        assertThat(judge("gold.m", "09:10").state()).isEqualTo(State.FRESH);
        assertThat(judge("gold.m", "09:31").state()).isEqualTo(State.STALE);
    }
}
