package dev.assay.query.freshness;

import static dev.assay.client.ApiClient.path;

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

/** Joins ingest-service's ledger with silver-service's. It asks for nothing twice, so it serves one request. */
final class LedgerDeliveries implements Deliveries {
    private static final int PAGE = 50;

    private final ApiClient services;
    private final Map<String, Page<Arrival>> arrivals = new HashMap<>();
    private final Map<String, List<Standing>> standings = new HashMap<>();

    LedgerDeliveries(ApiClient services) {
        this.services = services;
    }

    @Override
    public Optional<Arrival> lastArrival(String dataset) {
        return arrivals(dataset, "").items().stream().findFirst();
    }

    @Override
    public Optional<Delivery> last(DatasetMajor major, Predicate<Delivery> wanted) {
        Page<Arrival> page = arrivals(major.dataset(), "");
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
            page = arrivals(major.dataset(), path("&after=%s", page.next()));
        }
    }

    private Page<Arrival> arrivals(String dataset, String after) {
        return arrivals.computeIfAbsent(
                path("/v1/arrivals/%s?limit=%s", dataset, PAGE) + after, url -> services.page(url, Arrival.class));
    }

    private Map<Long, Standing> standings(DatasetMajor major, List<Arrival> batches) {
        String ids = batches.stream().map(batch -> "batch=" + batch.batchId()).collect(Collectors.joining("&"));
        return standings
                .computeIfAbsent(
                        path("/v1/standings/%s/%s?", major.dataset(), major.major()) + ids,
                        url -> services.page(url, Standing.class).items())
                .stream()
                .collect(Collectors.toMap(Standing::batchId, standing -> standing));
    }
}
