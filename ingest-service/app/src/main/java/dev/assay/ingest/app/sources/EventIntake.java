package dev.assay.ingest.app.sources;

import dev.assay.api.batches.Feed;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.sources.EventReceipt;
import dev.assay.core.AssayException;
import dev.assay.core.Daemons;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.app.landing.Admission;
import dev.assay.ingest.app.landing.BatchLedger;
import dev.assay.ingest.app.landing.EventKeys;
import dev.assay.ingest.app.landing.Joining;
import dev.assay.ingest.app.landing.OpenBatches;
import dev.assay.ingest.app.landing.Uploads;
import dev.assay.kit.background.GroupedCalls;
import dev.assay.kit.registry.RegistryClient;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jdbi.v3.core.Jdbi;

/** Stores a request of events: in an open batch with others where it may share one, and else as a batch of its own. */
@Singleton
public class EventIntake {
    private final Jdbi jdbi;
    private final RegistryClient registry;
    private final Uploads uploads;
    private final SourceLedger ledger;
    private final OpenBatches open;
    private final Admission admission;
    private final EventReceipts receipts;
    private final EventRounds rounds;
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("events"));
    private final GroupedCalls<String, EventRequest, Placed> commits = new GroupedCalls<>(threads, this::joinAll);

    private record Placed(DatasetEntry dataset, Joining.Result result) {}

    private record Stored(PromoteRequest batch, int rowsBefore, boolean repeat) {}

    EventIntake(
            Jdbi jdbi,
            RegistryClient registry,
            Uploads uploads,
            SourceLedger ledger,
            OpenBatches open,
            Admission admission,
            EventReceipts receipts) {
        this.jdbi = jdbi;
        this.registry = registry;
        this.uploads = uploads;
        this.ledger = ledger;
        this.open = open;
        this.admission = admission;
        this.receipts = receipts;
        this.rounds = new EventRounds(threads, receipts);
    }

    /** Returns once the events are on disk, and throws only if they are not known to be. */
    CompletableFuture<EventReceipt> take(EventRequest request, Duration wait) {
        Placed placed = request.isSmall()
                ? join(request)
                : new Placed(registry.dataset(request.dataset()), new Joining.Alone());
        if (placed.result() instanceof Joining.Refused refused) {
            throw refused.why();
        }
        if (placed.result() instanceof Joining.Joined joined) {
            return rounds.follow(new PromoteRequest(placed.dataset().name(), joined.batchId()), wait)
                    .thenApply(whole ->
                            whole.part(joined.rowsBefore(), request.events().size(), joined.repeat()));
        }
        // The run is traced even if the request is not.
        Context trace = Span.current().getSpanContext().isSampled()
                ? Context.current()
                : Context.current().with(Span.getInvalid());
        return CompletableFuture.completedFuture(trace.wrapSupplier(() -> takeAlone(placed.dataset(), request, wait))
                .get());
    }

    @PreDestroy
    void stop() {
        threads.shutdownNow();
    }

    private Placed join(EventRequest request) {
        try {
            return commits.submit(request.dataset(), request).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private List<Placed> joinAll(String name, List<EventRequest> group) {
        DatasetEntry dataset = registry.dataset(name);
        Map<List<Integer>, EventSharing> byMajors = new HashMap<>();
        List<Optional<Joining>> wishes = group.stream()
                .map(request -> {
                    EventSharing sharing =
                            byMajors.computeIfAbsent(request.majors(), majors -> sharing(dataset, majors));
                    return sharing.shapeOf(request.events())
                            .filter(any -> !mayGainAMajor(dataset, request))
                            .map(shape -> request.joining(shape, sharing.isOrdered()));
                })
                .toList();
        List<Joining> joining = wishes.stream().flatMap(Optional::stream).toList();
        Iterator<Joining.Result> results =
                (joining.isEmpty() ? List.<Joining.Result>of() : open.add(dataset, joining)).iterator();
        return wishes.stream()
                .map(wish -> new Placed(dataset, wish.isPresent() ? results.next() : new Joining.Alone()))
                .toList();
    }

    private EventSharing sharing(DatasetEntry dataset, List<Integer> wanted) {
        return new EventSharing(dataset.liveMajors().stream()
                .filter(major -> wanted.isEmpty() || wanted.contains(major.major()))
                .map(major -> registry.declared(dataset, major))
                .toList());
    }

    /** A repeat that is sent to another major gives that one the whole batch. */
    private static boolean mayGainAMajor(DatasetEntry dataset, EventRequest request) {
        return request.key() != null
                && request.major() != null
                && dataset.liveMajors().size() > 1;
    }

    private EventReceipt takeAlone(DatasetEntry dataset, EventRequest request, Duration wait) {
        if (registry.isSnapshot(dataset, request.majors())) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    request.dataset()
                            + " has loadMode snapshot, so these events would delete every other row. Nothing was stored; send whole tables with `assay load`.");
        }
        record Started(Stored stored, EventReceipt receipt) {}
        Supplier<Started> landing = () -> {
            Stored stored = store(dataset.name(), request);
            return new Started(stored, receipts.start(stored.batch()));
        };
        // What is stored already needs no room.
        String key = request.key();
        Started started = key != null && jdbi.withHandle(handle -> new EventKeys(handle, dataset.name()).knows(key))
                ? landing.get()
                : admission.admit(dataset.name(), landing);
        Stored stored = started.stored();
        EventReceipt whole = stored.repeat()
                ? receipts.again(started.receipt(), majorsOf(dataset, request), wait)
                : receipts.await(started.receipt(), wait);
        return whole.part(stored.rowsBefore(), request.events().size(), stored.repeat());
    }

    private static List<Integer> majorsOf(DatasetEntry dataset, EventRequest request) {
        return dataset.liveMajorsAmong(request.majors()).stream()
                .map(DatasetEntry.Major::major)
                .toList();
    }

    private Stored store(String dataset, EventRequest request) {
        try (Spooled<EventRequest> lines = Spooled.of(uploads, "events", out -> {
            request.writeTo(out);
            return request;
        })) {
            String key = request.key();
            if (key == null) {
                return land(dataset, request, lines.delivery(Feed.HTTP).orElseThrow(), false);
            }
            return jdbi.inTransaction(transaction -> {
                BatchLedger.lock(transaction, dataset);
                EventKeys.Place earlier =
                        new EventKeys(transaction, dataset).find(List.of(key)).get(key);
                if (earlier == null) {
                    return land(
                            dataset,
                            request,
                            new SourceLedger.Delivery(lines.upload(), key, false, Feed.HTTP),
                            BatchLedger.withKey(transaction, dataset, key).isPresent());
                }
                if (!earlier.sha256().equals(lines.upload().sha256())) {
                    throw earlier.reused(dataset);
                }
                PromoteRequest batch = new PromoteRequest(dataset, earlier.batchId());
                open.land(batch);
                return new Stored(batch, earlier.rowsBefore(), true);
            });
        }
    }

    private Stored land(String dataset, EventRequest request, SourceLedger.Delivery delivery, boolean repeat) {
        return new Stored(new PromoteRequest(dataset, ledger.land(dataset, request.major(), delivery)), 0, repeat);
    }
}
