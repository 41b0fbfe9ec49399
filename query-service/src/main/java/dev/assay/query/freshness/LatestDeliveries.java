package dev.assay.query.freshness;

import dev.assay.api.batches.Verdict;
import dev.assay.api.freshness.Arrival;
import dev.assay.api.freshness.Standing;
import dev.assay.api.notifications.Delivery;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.client.ApiClient;
import dev.assay.core.TableName;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** For a look at every table: two calls settle each dataset whose last batch is the one in question, as most are. */
final class LatestDeliveries implements Deliveries {
    private final Map<String, Arrival> arrivals;
    private final Map<TableName, Verdict> verdicts;
    private final Deliveries earlier;

    LatestDeliveries(ApiClient services) {
        this.arrivals = services.ingest().lastArrivals().stream()
                .collect(Collectors.toMap(Arrival::dataset, arrival -> arrival));
        this.verdicts =
                services.silver().lastVerdicts().stream().collect(Collectors.toMap(Verdict::table, verdict -> verdict));
        this.earlier = new LedgerDeliveries(services);
    }

    @Override
    public Optional<Arrival> lastArrival(String dataset) {
        return Optional.ofNullable(arrivals.get(dataset));
    }

    @Override
    public Optional<Delivery> last(DatasetMajor major, Predicate<Delivery> wanted) {
        return lastArrival(major.dataset())
                .flatMap(arrival -> Optional.ofNullable(verdicts.get(major.silver()))
                        .filter(verdict -> verdict.batchId() == arrival.batchId())
                        .map(verdict -> new Delivery(
                                arrival.batchId(),
                                arrival.at(),
                                new Standing(verdict.batchId(), verdict.accepted(), verdict.blocked())))
                        .filter(wanted)
                        .or(() -> earlier.last(major, wanted)));
    }
}
