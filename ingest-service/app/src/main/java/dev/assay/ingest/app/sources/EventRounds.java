package dev.assay.ingest.app.sources;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.sources.EventReceipt;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lands the open batches that this replica has added to. A dataset's first is landed at once, and the next when that
 * has its verdict, so a batch has whatever came meanwhile. Nothing is lost with this state: {@link EventRuns} sweeps up.
 */
final class EventRounds {
    /** For the clients that were just answered to send their next events. */
    private static final Duration REGATHERING = Duration.ofMillis(150);

    /** Where nobody waits for a verdict, a denser stream makes fewer batches: so long for each request of the last. */
    private static final Duration PAUSE_FOR_EACH = Duration.ofMillis(10);

    private static final int MOST_PAUSES = 300;

    private static final Duration LONGEST_START = Duration.ofSeconds(5);

    private final Executor threads;
    private final EventReceipts receipts;
    private final ReentrantLock lock = new ReentrantLock();

    /** A dataset is here for as long as a thread serves it. */
    private final Map<String, Lane> lanes = new HashMap<>();

    private static final class Followed {
        private final CompletableFuture<Void> started = new CompletableFuture<>();
        private final CompletableFuture<Void> judged = new CompletableFuture<>();
        private final PromoteRequest batch;
        private volatile EventReceipt receipt;
        private int requests;
        private int waiting;

        Followed(PromoteRequest batch) {
            this.batch = batch;
            this.receipt = EventReceipts.unjudged(batch, null, null);
        }
    }

    EventRounds(Executor threads, EventReceipts receipts) {
        this.threads = threads;
        this.receipts = receipts;
    }

    /** The whole batch's receipt, once it has its verdict or the time is up. It never fails. */
    CompletableFuture<EventReceipt> follow(PromoteRequest batch, Duration wait) {
        boolean waits = wait.compareTo(Duration.ZERO) > 0;
        boolean first;
        Followed followed;
        lock.lock();
        try {
            first = !lanes.containsKey(batch.dataset());
            Lane lane = lanes.computeIfAbsent(batch.dataset(), Lane::new);
            followed = lane.batches.computeIfAbsent(batch.batchId(), id -> new Followed(batch));
            followed.requests++;
            if (waits) {
                followed.waiting++;
                lane.joined.signal();
            }
            if (first) {
                threads.execute(lane::serve);
            }
        } finally {
            lock.unlock();
        }
        if (waits) {
            return after(followed.judged, wait, followed);
        }
        // Where nothing is ahead of it, the reply can name its run.
        return first
                ? after(followed.started, LONGEST_START, followed)
                : CompletableFuture.completedFuture(followed.receipt);
    }

    private static CompletableFuture<EventReceipt> after(CompletableFuture<Void> step, Duration limit, Followed batch) {
        return step.copy()
                .completeOnTimeout(null, limit.toMillis(), MILLISECONDS)
                .thenApply(any -> batch.receipt);
    }

    private final class Lane {
        private final String dataset;
        private final Map<Long, Followed> batches = new TreeMap<>();
        private final Condition joined = lock.newCondition();

        Lane(String dataset) {
            this.dataset = dataset;
        }

        void serve() {
            for (List<Followed> round = next(List.of(), 0); !round.isEmpty(); ) {
                for (Followed each : round) {
                    each.receipt = receipts.land(each.batch);
                    each.started.complete(null);
                }
                int expected = 0;
                for (Followed each : round) {
                    each.receipt = receipts.await(each.receipt, EventReceipts.LONGEST_WAIT);
                    expected = retire(each, round);
                    each.judged.complete(null);
                }
                round = next(round, expected);
            }
        }

        /** Returns how many will wait for a verdict if the round's clients all come back. */
        private int retire(Followed done, List<Followed> round) {
            lock.lock();
            try {
                batches.remove(done.batch.batchId());
                return waiting() + round.stream().mapToInt(each -> each.waiting).sum();
            } finally {
                lock.unlock();
            }
        }

        /** With none, the lane has ended. */
        private List<Followed> next(List<Followed> last, int expected) {
            lock.lock();
            try {
                int requests = last.stream().mapToInt(each -> each.requests).sum();
                if (requests > 1 || (requests == 1 && !batches.isEmpty())) {
                    gather(
                            Math.max(1, expected),
                            expected > 0 ? REGATHERING : PAUSE_FOR_EACH.multipliedBy(Math.min(requests, MOST_PAUSES)));
                }
                if (batches.isEmpty()) {
                    lanes.remove(dataset);
                }
                return List.copyOf(batches.values());
            } finally {
                lock.unlock();
            }
        }

        private void gather(int clients, Duration limit) {
            long end = System.nanoTime() + limit.toNanos();
            try {
                while (waiting() < clients && System.nanoTime() - end < 0) {
                    boolean unused = joined.await(end - System.nanoTime(), NANOSECONDS);
                }
            } catch (InterruptedException stopping) {
                batches.clear();
            }
        }

        private int waiting() {
            return batches.values().stream().mapToInt(each -> each.waiting).sum();
        }
    }
}
