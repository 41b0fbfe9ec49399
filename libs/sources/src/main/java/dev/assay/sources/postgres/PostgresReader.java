package dev.assay.sources.postgres;

import dev.assay.api.sources.Place;
import dev.assay.api.sources.Range;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Sha256;
import dev.assay.sources.JsonLines;
import dev.assay.sources.Secrets;
import java.io.IOException;
import java.security.MessageDigest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Streams a source's rows as JSON Lines. PostgreSQL writes the JSON, so every digit and every nested value is its own. */
public record PostgresReader(Place.Postgres place, Secrets secrets, Cancellation cancellation) {

    /**
     * How far a cursor has been read.
     *
     * @param floor the least value that the next read looks at; null for all
     * @param seen the rows from there on that have been read
     */
    public record Position(@Nullable String floor, RowHashes seen) {}

    public void readWhole(JsonLines out) throws IOException {
        PostgresSession.run(
                place,
                secrets,
                cancellation,
                session -> copy(session, Relation.of(session, place), "true", "false", RowHashes.NONE, out));
    }

    public void readRange(Range range, JsonLines out) throws IOException {
        PostgresSession.run(place, secrets, cancellation, session -> {
            Cursor cursor = cursor(session);
            return copy(session, cursor.relation(), cursor.within(range), "false", RowHashes.NONE, out);
        });
    }

    /** Writes the rows that are new or changed, and gives the position after them. */
    public Position readFrom(Position last, JsonLines out) throws IOException {
        return PostgresSession.run(place, secrets, cancellation, session -> {
            Cursor cursor = cursor(session);
            String floor = cursor.nextFloor(session, last.floor());
            return new Position(
                    floor,
                    copy(session, cursor.relation(), cursor.from(last.floor()), cursor.from(floor), last.seen(), out));
        });
    }

    private Cursor cursor(PostgresSession session) throws SQLException {
        Relation relation = Relation.of(session, place);
        return new Cursor(relation, relation.field(Objects.requireNonNull(place.cursor())), place.lookback());
    }

    /** Writes the rows that meet {@code wanted} and were not seen, and gives the hashes of all that meet {@code remembered}. */
    private RowHashes copy(
            PostgresSession session, Relation relation, String wanted, String remembered, RowHashes seen, JsonLines out)
            throws SQLException, IOException {
        LongStream.Builder hashes = LongStream.builder();
        MessageDigest digest = Sha256.newDigest();
        BitSet met = new BitSet();
        boolean firstRead = seen.equals(RowHashes.NONE);
        try (ResultSet rows = session.select("SELECT row_to_json(%s.*)::text, %s FROM %s WHERE %s"
                .formatted(Relation.ALIAS, remembered, relation.sql(), wanted))) {
            while (rows.next()) {
                cancellation.throwIfCancelled();
                byte[] row = rows.getBytes(1);
                if (row.length > JsonLines.LONGEST_RECORD) {
                    throw new AssayException(
                            ErrorCode.SOURCE_FAILED,
                            "A row is over the limit of 16 MiB, so nothing was read. Use a query that leaves its largest column out.");
                }
                boolean remember = rows.getBoolean(2);
                long hash = remember || !firstRead ? RowHashes.hash(digest, row) : 0;
                if (remember) {
                    hashes.add(hash);
                }
                if (!seen.meet(hash, met)) {
                    out.write(row);
                }
            }
        }
        return RowHashes.of(hashes.build());
    }
}
