package dev.assay.query.freshness;

import dev.assay.api.Page;
import dev.assay.api.freshness.Arrival;
import dev.assay.api.freshness.Standing;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.client.ApiClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Joins ingest-service's ledger with silver-service's. It asks for nothing twice, so it serves one request. */
final class LedgerDeliveries implements Deliveries {
    private static final int PAGE = 50;

    private final ApiClient services;
    private final Map<PageOf, Page<Arrival>> arrivals = new HashMap<>();
    private final Map<BatchesIn, List<Standing>> standings = new HashMap<>();

    private record PageOf(String dataset, @Nullable String after) {}

    private record BatchesIn(DatasetMajor major, List<Long> ids) {}

    LedgerDeliveries(ApiClient services) {
        this.services = services;
    }

    @Override
    public Optional<Arrival> lastArrival(String dataset) {
        return arrivals(dataset, null).items().stream().findFirst();
    }

    @Override
    public Optional<Delivery> last(DatasetMajor major, Predicate<Delivery> wanted) {
        Page<Arrival> page = arrivals(major.dataset(), null);
        while (true) {
            Map<Long, Standing> judged = standings(major, page.items());
            Optional<Delivery> found = page.items().stream()
                    .filter(arrival -> arrival.isFor(major.major()) || judged.containsKey(arrival.batchId()))
                    .map(arrival -> new Delivery(arrival.batchId(), arrival.at(), judged.get(arrival.batchId())))
                    .filter(wanted)
                    .findFirst();
            if (found.isPresent() || page.next() == null) {
                return found;
            }
            page = arrivals(major.dataset(), page.next());
        }
    }

    private Page<Arrival> arrivals(String dataset, @Nullable String after) {
        return arrivals.computeIfAbsent(
                new PageOf(dataset, after), unasked -> services.ingest().arrivals(dataset, PAGE, after));
    }

    private Map<Long, Standing> standings(DatasetMajor major, List<Arrival> batches) {
        List<Long> ids = batches.stream().map(Arrival::batchId).toList();
        return standings
                .computeIfAbsent(
                        new BatchesIn(major, ids), unasked -> services.silver().standings(major, ids))
                .stream()
                .collect(Collectors.toMap(Standing::batchId, standing -> standing));
    }
}
