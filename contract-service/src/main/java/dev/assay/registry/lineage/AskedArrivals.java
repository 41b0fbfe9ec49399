package dev.assay.registry.lineage;

import dev.assay.api.lineage.DatasetFeed;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks ingest-service each question once for one request. While that is down, lineage lacks only its far end. */
final class AskedArrivals implements Arrivals {
    private final ApiClient services;
    private final Map<String, Optional<List<String>>> cells = new HashMap<>();
    private @Nullable Ledger ledger;

    private record Ledger(Optional<List<DatasetFeed>> feeds) {}

    AskedArrivals(ApiClient services) {
        this.services = services;
    }

    @Override
    public Optional<List<String>> cellsOf(String dataset) {

        return cells.computeIfAbsent(
                dataset, unasked -> ask(() -> services.lineage().bronzeColumns(dataset)));
    }

    @Override
    public Optional<List<DatasetFeed>> feedsOf(String dataset) {
        if (ledger == null) {
            ledger = new Ledger(ask(services.lineage()::feeds));
        }
        return ledger.feeds.map(all ->
                all.stream().filter(feed -> feed.dataset().equals(dataset)).toList());
    }

    private static <T> Optional<T> ask(Supplier<T> question) {
        try {
            return Optional.of(question.get());
        } catch (AssayException e) {
            if (e.code() != ErrorCode.UNREACHABLE) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
