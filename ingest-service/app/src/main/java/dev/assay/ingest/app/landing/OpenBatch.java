package dev.assay.ingest.app.landing;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code open_batches}.
 *
 * @param domain landing does not ask the registry, which may have lost the dataset by then
 * @param seal names its key; null unless the dataset has personal data
 */
record OpenBatch(
        long batchId,
        String domain,
        List<Integer> majors,
        String shape,
        @Nullable String seal,
        Instant openedAt,
        int requests,
        int events,
        int bytes) {
    private static final int MOST_EVENTS = 10_000;
    private static final int MOST_BYTES = 4 << 20;

    static OpenBatch read(ResultSet row) throws SQLException {
        return new OpenBatch(
                row.getLong("batch_id"),
                row.getString("domain"),
                List.of((Integer[]) row.getArray("majors").getArray()),
                row.getString("shape"),
                row.getString("seal"),
                row.getTimestamp("opened_at").toInstant(),
                row.getInt("requests"),
                row.getInt("events"),
                row.getInt("bytes"));
    }

    boolean isPersonal() {
        return seal != null;
    }

    /** @param newestId of all the dataset's batches: a row in an earlier one would lose to rows that came before it */
    boolean takes(Joining request, long newestId) {
        return majors.equals(request.majors())
                && shape.equals(request.shape())
                && (batchId == newestId || !request.ordered())
                && events + request.events() <= MOST_EVENTS
                && bytes + request.lines().length() <= MOST_BYTES;
    }

    OpenBatch with(Joining request) {
        return new OpenBatch(
                batchId,
                domain,
                majors,
                shape,
                seal,
                openedAt,
                requests + 1,
                events + request.events(),
                bytes + request.lines().length());
    }
}
