package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.freshness.Freshness;
import dev.assay.api.freshness.Sla;
import dev.assay.api.freshness.SlaHistory;
import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.TableEntry;
import dev.assay.api.runs.RunReport;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.notifications.Event;
import dev.assay.query.freshness.Deadlines;
import dev.assay.registry.alerts.FailureAlerts;
import dev.assay.registry.freshness.SlaMonitor;
import dev.assay.registry.freshness.SlaPeriods;
import dev.assay.registry.freshness.Slas;
import dev.assay.registry.notices.ConsoleLinks;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredContract;
import dev.assay.stack.DatabaseLogin;
import dev.assay.workflows.api.FreshnessActivities;
import dev.assay.workflows.api.FreshnessMeter;
import dev.assay.workflows.api.WatchFreshness;
import dev.assay.workflows.definitions.FreshnessWorkflow;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowOptions;
import io.temporal.common.converter.DefaultDataConverter;
import io.temporal.common.converter.JacksonJsonPayloadConverter;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import org.assertj.core.data.Offset;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What takes days: the real workflow on Temporal's time-skipping server, and the real monitor and alerts on temporary
 * tables in the stack's PostgreSQL. Only the measuring is made up.
 */
@OnSharedStack
public class SkippedTimeIT implements FreshnessActivities, FreshnessMeter {
    private static final Instant START = Instant.parse("2026-01-15T00:00:00Z");
    private static final TableName SILVER = TableName.parse("silver.daily_v1");
    private static final ConsoleLinks LINKS = new ConsoleLinks(URI.create("http://assay.example"));

    private final TestWorkflowEnvironment temporal =
            TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                    .setInitialTime(START)
                    .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                            .setDataConverter(DefaultDataConverter.newDefaultInstance()
                                    .withPayloadConverterOverrides(new JacksonJsonPayloadConverter(Json.MAPPER)))
                            .build())
                    .build());
    private final Clock clock =
            ((InstantSource) () -> Instant.ofEpochMilli(temporal.currentTimeMillis())).withZone(ZoneOffset.UTC);
    private final Registry registry = registry();
    private final List<Sla> slas = List.copyOf(Slas.of(registry).values());
    private Connection connection;
    private Jdbi jdbi;
    private volatile Instant delivered = START;
    private volatile boolean ingestIsDown;
    private Measured lastMeasured = new Measured(START, List.of(), List.of());
    private int runs;

    private static Registry registry() {
        String source = Stack.contract(
                "daily",
                "1.0.0",
                "status: active\nteam: {name: owner}\nslaProperties: [{property: latency, value: 1, unit: d}]",
                "name: n, logicalType: integer");
        Contract contract = ContractReader.read("c.yaml", source).orThrow();
        Edit edit = new Edit(Registry.EMPTY, 1, START);
        edit.put(new StoredContract(
                new ContractVersion(
                        contract.id(), "1.0.0", 1, ContractVersion.State.PUBLISHED, START, "c.yaml", source),
                contract));
        edit.put(new Major(
                new DatasetMajor("daily", 1), contract.id(), contract.version(), TableEntry.State.LIVE, null));
        edit.put(new Consumer("reader", List.of(SILVER), List.of()));
        return edit.registry();
    }

    @BeforeEach
    void makeTables() throws SQLException, IOException {
        DatabaseLogin login = stack.login(Service.CONTRACT);
        connection = DriverManager.getConnection(login.jdbcUrl(), login.user(), login.password());
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET search_path = pg_temp");
            for (String migration : List.of("V2__outbox.sql", "V4__freshness.sql", "V10__expired_deliveries.sql")) {
                try (InputStream sql = getClass().getResourceAsStream("/db/migration/" + migration)) {
                    statement.execute(new String(sql.readAllBytes(), StandardCharsets.UTF_8));
                }
            }
        }
        jdbi = Jdbi.create(connection);
    }

    @AfterEach
    void stop() throws SQLException {
        temporal.close();
        connection.close();
    }

    /** With a new monitor each time, as after a restart. */
    @Override
    public synchronized Due findFreshnessDue(List<TableName> changed) {
        return new SlaMonitor(jdbi, clock, LINKS).due(slas, changed);
    }

    @Override
    public Measured measureFreshness(Due due) {
        return ingestIsDown
                ? new Measured(
                        due.at(),
                        List.of(),
                        due.tables().stream()
                                .map(table -> new Failure(table, "ingest-service is out of reach."))
                                .toList())
                : new Measured(due.at(), measure(due.tables()), List.of());
    }

    /** Twice, as any activity may run; and then the look before, as an attempt may that Temporal has given up on. */
    @Override
    public synchronized Instant recordFreshness(Measured measured) {
        new SlaMonitor(jdbi, clock, LINKS).record(registry, measured);
        new SlaMonitor(jdbi, clock, LINKS).record(registry, measured);
        Measured late = lastMeasured;
        lastMeasured = measured;
        return new SlaMonitor(jdbi, clock, LINKS).record(registry, late).orElseThrow();
    }

    @Override
    public Instant checkFreshness(List<TableName> changed) {
        throw new AssertionError("Only a watch of release 0.1.0 calls this.");
    }

    private List<Freshness> measure(List<TableName> tables) {
        Sla.Promise promise = slas.get(0).promises().get(0);
        Instant due = Deadlines.after(promise, delivered);
        boolean over = clock.instant().isAfter(due);
        return tables.stream()
                .map(table -> new Freshness(
                        table,
                        null,
                        over ? Freshness.State.STALE : Freshness.State.FRESH,
                        new Freshness.Deadline(table, promise, delivered, due),
                        over ? new Freshness.Breach(Freshness.Cause.NEVER_ARRIVED, table, null, "None.", "") : null,
                        null))
                .toList();
    }

    private WatchFreshness startWatch() {
        Worker worker = temporal.newWorker(Service.WORKFLOWS.taskQueue());
        worker.registerWorkflowImplementationTypes(FreshnessWorkflow.class);
        worker.registerActivitiesImplementations(this);
        temporal.newWorker(Service.CONTRACT.taskQueue()).registerActivitiesImplementations(this);
        temporal.start();
        WatchFreshness watch = temporal.getWorkflowClient()
                .newWorkflowStub(
                        WatchFreshness.class,
                        WorkflowOptions.newBuilder()
                                .setTaskQueue(Service.WORKFLOWS.taskQueue())
                                .build());
        WorkflowClient.start(watch::run);
        return watch;
    }

    private synchronized List<Event> toldTo(String recipient) {
        return jdbi.withHandle(handle -> handle.select("""
                        SELECT event FROM notification_deliveries d JOIN notification_events e ON e.id = event_id
                        WHERE recipient = ? ORDER BY d.id
                        """, recipient)
                .map((row, context) -> Json.read(row.getString(1), Event.class))
                .list());
    }

    private synchronized double share() {
        return jdbi.withHandle(handle -> new SlaPeriods(handle)
                .shares(List.of(SILVER), 30, clock.instant())
                .get(SILVER));
    }

    private synchronized List<SlaHistory.Period> periods() {
        return jdbi.withHandle(handle -> new SlaPeriods(handle).list(SILVER, START, Long.MAX_VALUE, 10));
    }

    @Test
    void aDayOfSilenceIsOneBreachAndTheNextBatchOneRecovery() {
        delivered = START.plus(Duration.ofMinutes(-7));
        Instant due = delivered.plus(Duration.ofDays(1));
        WatchFreshness watch = startWatch();
        temporal.sleep(Duration.between(clock.instant(), due).minusMinutes(1));
        assertThat(toldTo("owner")).isEmpty();

        temporal.sleep(Duration.ofMinutes(21));
        delivered = clock.instant();
        watch.lookAt(List.of(SILVER));
        temporal.sleep(Duration.ofSeconds(10));

        assertThat(toldTo("owner"))
                .isEqualTo(toldTo("reader"))
                .extracting(Event::type)
                .containsExactly("freshness.breached", "freshness.recovered");
        assertThat(toldTo("owner").get(0).at()).isBetween(due, due.plusSeconds(59));
        assertThat(periods()).extracting(SlaHistory.Period::inSla).containsExactly(true, false, true);
        assertThat(periods().get(1).from()).isEqualTo(due);
        assertThat(share()).isCloseTo(1433.0 / 1453, Offset.offset(0.001));
    }

    @Test
    void aServiceThatStaysDownDoesNotSilenceTheAlarm() {
        delivered = START.minus(Duration.ofDays(1)).plus(Duration.ofMinutes(10));
        startWatch();
        temporal.sleep(Duration.ofMinutes(9));
        ingestIsDown = true;
        temporal.sleep(Duration.ofMinutes(2));
        assertThat(toldTo("owner")).as("while it may be a restart").isEmpty();

        temporal.sleep(Duration.ofSeconds(90));
        ingestIsDown = false;
        temporal.sleep(Duration.ofMinutes(2));
        assertThat(toldTo("owner"))
                .singleElement()
                .satisfies(event -> assertThat(event.lines()).anyMatch(line -> line.contains("ingest-service is out")));
    }

    @Test
    void aFailureThatGoesOnIsToldOnceADayAndOneThatComesAndGoesOnceAnHour() {
        for (int minute = 0; minute <= 24 * 60; minute += 20) {
            runAt(minute, "UNREACHABLE");
        }
        assertThat(toldTo("owner")).hasSize(2);
        assertThat(toldTo("owner").get(1).lines()).anyMatch(line -> line.endsWith("2026-01-15 00:00:00 UTC: 72."));

        runAt(24 * 60 + 1, "FILE_UNREADABLE");
        assertThat(toldTo("owner")).as("another cause").hasSize(3);

        runAt(24 * 60 + 2, null);
        runAt(24 * 60 + 3, "UNREACHABLE");
        assertThat(toldTo("owner")).hasSize(3);
        runAt(25 * 60, "UNREACHABLE");
        assertThat(toldTo("owner")).hasSize(4);
        assertThat(toldTo("reader")).isEmpty();
    }

    /** Reports it twice, as a lost reply would have it. */
    private void runAt(int minute, String errorCode) {
        String ending = errorCode == null
                ? "\"status\": \"published\""
                : "\"status\": \"failed\", \"error\": {\"code\": \"" + errorCode + "\", \"detail\": \"No.\"}";
        RunReport report = Json.read(
                "{\"subjects\": [\"daily\"], \"run\": {\"run_id\": \"r%s\", \"kind\": \"promote\", \"models\": [], %s}}"
                        .formatted(++runs, ending),
                RunReport.class);
        FailureAlerts alerts =
                new FailureAlerts(jdbi, Clock.fixed(START.plusSeconds(60L * minute), ZoneOffset.UTC), LINKS);
        alerts.report(registry, report);
        alerts.report(registry, report);
    }
}
