package dev.assay.ingest.app.sources;

import dev.assay.api.Busy;
import dev.assay.ingest.sources.EventBody;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Semaphore;

/** Bounds the requests of events that a replica holds in memory. */
final class EventRoom {
    static final int REQUESTS = 500;
    static final int BYTES = 64 << 20;

    private final Semaphore requests = new Semaphore(REQUESTS);

    /** For the bodies that are not small. */
    private final Semaphore bytes = new Semaphore(BYTES);

    Seat enter() {
        if (!requests.tryAcquire()) {
            throw busy(REQUESTS + " requests");
        }
        return new Seat();
    }

    final class Seat {
        private int held;

        /** @param length as the request declares it, or 0 */
        byte[] read(InputStream body, long length) throws IOException {
            byte[] start = body.readNBytes(EventRequest.SMALL_BYTES + 1);
            if (start.length <= EventRequest.SMALL_BYTES) {
                return start;
            }
            int most = (int) Math.min(length < start.length ? Long.MAX_VALUE : length, EventBody.LARGEST + 1);
            if (!bytes.tryAcquire(most)) {
                throw busy((BYTES >> 20) + " MiB");
            }
            held = most;
            byte[] whole = Arrays.copyOf(start, most);
            int read = start.length + body.readNBytes(whole, start.length, most - start.length);
            bytes.release(most - read);
            held = read;
            return read == most ? whole : Arrays.copyOf(whole, read);
        }

        void leave() {
            bytes.release(held);
            requests.release();
        }
    }

    private static Busy busy(String limit) {
        return new Busy(
                "ingest-service has " + limit
                        + " of events under way, which is its limit, so these were not taken yet.",
                Duration.ofSeconds(1));
    }
}
