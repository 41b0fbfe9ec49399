package dev.assay.registry.alerts;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.freshness.Freshness;
import dev.assay.api.notifications.Delivery;
import dev.assay.registry.freshness.SlaStates;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.MultiGauge.Row;
import io.micrometer.core.instrument.Tags;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** Shows Prometheus what PostgreSQL holds of freshness and notifications. A scrape itself asks the database nothing. */
@Singleton
public class RegistryGauges {

    private final MeterRegistry meters;
    private final Jdbi jdbi;
    private final Map<String, MultiGauge> gauges = new ConcurrentHashMap<>();

    private volatile String shown = "";

    RegistryGauges(MeterRegistry meters, Jdbi jdbi) {
        this.meters = meters;
        this.jdbi = jdbi;
    }

    @Scheduled(identity = "Reading gauges", every = "5s", concurrentExecution = SKIP)
    void readAll() {
        jdbi.useHandle(this::read);
    }

    private void read(Handle handle) {
        SlaStates states = new SlaStates(handle);
        String digest = states.digest();
        if (!digest.equals(shown)) {
            show(states.all());
            shown = digest;
        }
        show(
                "assay.notifications.undelivered",
                Stream.of(Delivery.Status.PENDING, Delivery.Status.FAILED, Delivery.Status.NO_TARGET)
                        .map(status -> Row.of(Tags.of("status", status.label()), deliveries(handle, status))));
    }

    private void show(List<Freshness> tables) {
        show("assay.freshness.breached", tables.stream().map(each -> row(each, each.breach() == null ? 0 : 1)));
        show("assay.freshness.as.of.timestamp.seconds", times(tables, each -> Optional.ofNullable(each.asOf())));
        show("assay.freshness.due.timestamp.seconds", times(tables, each -> Optional.of(each.dueAt())));
    }

    private static long deliveries(Handle handle, Delivery.Status status) {
        return handle.select(
                        "SELECT count(*) FROM notification_deliveries WHERE status <> 'delivered' AND status = ?",
                        status.label())
                .mapTo(Long.class)
                .one();
    }

    private static Stream<Row<?>> times(List<Freshness> tables, Function<Freshness.Deadline, Optional<Instant>> time) {
        return tables.stream()
                .flatMap(table -> Optional.ofNullable(table.deadline()).flatMap(time).stream()
                        .map(instant -> row(table, instant.getEpochSecond())));
    }

    private static Row<?> row(Freshness table, long value) {
        return Row.of(Tags.of("table", table.table().toString()), value);
    }

    private void show(String name, Stream<Row<?>> rows) {
        gauges.computeIfAbsent(name, key -> MultiGauge.builder(key).register(meters))
                .register(rows.toList(), true);
    }
}
