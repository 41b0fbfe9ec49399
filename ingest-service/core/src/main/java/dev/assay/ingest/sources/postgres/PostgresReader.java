package dev.assay.ingest.sources.postgres;

import dev.assay.api.runs.Range;
import dev.assay.api.sources.Place;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.sources.JsonLines;
import dev.assay.ingest.sources.postgres.NewRows.Identity;
import dev.assay.sources.Secrets;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Streams a source's rows as JSON Lines. PostgreSQL writes the JSON, so every digit and every nested value is its own. */
public record PostgresReader(Place.Postgres place, Secrets secrets, Cancellation cancellation) {
    /** Bounds the memory that rows' hashes take. */
    private static final int MOST_REMEMBERED = 1_000_000;

    private static final String NEEDS_KEY_OR_CURSOR =
            " Nothing was loaded. Give the source a cursor and a start, or the dataset a key and loadMode snapshot.";

    /**
     * How far a source has been read.
     *
     * @param floor the least value of the cursor that the next read looks at; null for all
     * @param seen the rows from there on that have been read
     * @param columns those that the rows had; none if that is not known
     */
    public record Position(@Nullable String floor, RowHashes seen, Watermark watermark, List<String> columns) {

        public Position(@Nullable String floor, RowHashes seen) {
            this(floor, seen, new Watermark(floor, List.of()), List.of());
        }

        private boolean hadOtherColumnsThan(Relation relation) {
            return !columns.isEmpty() && !columns.equals(relation.names());
        }
    }

    public record Read(Position next, List<String> notes) {}

    public void readWhole(JsonLines out) throws IOException {
        PostgresSession.run(
                place, secrets, cancellation, session -> copy(session, Relation.of(session, place), "true", out));
    }

    public void readRange(Range range, JsonLines out) throws IOException {
        PostgresSession.run(place, secrets, cancellation, session -> {
            Cursor cursor = cursor(session);
            return copy(session, cursor.relation(), cursor.within(range), out);
        });
    }

    /**
     * Writes the rows that are new by the cursor.
     *
     * @param appended whether the dataset keeps all that it gets; if not, rows that have changed are written too
     */
    public Read readFrom(Position last, boolean appended, JsonLines out) throws IOException {
        return PostgresSession.run(place, secrets, cancellation, session -> {
            // In this order, whoever writes below the greatest value is either found open or seen by the read.
            String greatest = cursor(session).greatest(session, last.floor());
            Watermark watermark = last.watermark().after(greatest, OpenTransactions.now(session));
            session.beginAnew();

            Cursor cursor = cursor(session);
            Relation relation = cursor.relation();
            String wanted = cursor.nextFloor(session, watermark.value(), last.floor());
            Optional<String> raised = cursor.leaving(MOST_REMEMBERED, session, wanted, greatest);
            String floor = raised.orElse(wanted);
            NewRows rows = new NewRows(
                    session, relation, last.seen(), appended ? identity(session, cursor, last) : Identity.NONE);
            RowHashes seen = rows.copy(cursor.from(last.floor()), cursor.from(floor), out);

            List<String> notes = notes(rows);
            raised.filter(value -> !watermark.holds().isEmpty() && !value.equals(wanted))
                    .ifPresent(value -> notes.add(String.format(
                            Locale.ROOT,
                            "A transaction is open in the database, and over %,d rows may have come since it began."
                                    + " If it commits rows before %s, only a backfill finds them.",
                            MOST_REMEMBERED,
                            value)));
            return new Read(new Position(floor, seen, watermark, relation.names()), notes);
        });
    }

    /** Reads all rows, and writes those that are new: for a dataset that keeps all that it gets. */
    public Read readAdded(Position last, JsonLines out) throws IOException {
        return PostgresSession.run(place, secrets, cancellation, session -> {
            Relation relation = Relation.of(session, place);
            if (!session.texts("SELECT 1 FROM %s OFFSET %d LIMIT 1".formatted(relation.sql(), MOST_REMEMBERED))
                    .isEmpty()) {
                throw new AssayException(
                        ErrorCode.SOURCE_FAILED,
                        String.format(
                                        Locale.ROOT,
                                        "It has over %,d rows, too many to tell the new ones without a cursor.",
                                        MOST_REMEMBERED)
                                + NEEDS_KEY_OR_CURSOR);
            }
            List<Relation.Field> key = relation.primaryKey(session);
            NewRows rows = new NewRows(
                    session,
                    relation,
                    last.seen(),
                    key.isEmpty() ? Identity.NONE : Identity.of(key, Identity.Kind.UNIQUE, "true"));
            RowHashes seen = rows.copy("true", "true", out);
            if (out.records() == 0 && seen.size() < last.seen().size()) {
                // Rows that went may come back, as when a table is emptied and filled again.
                return new Read(last, notes(rows));
            }
            // Where every row is another, the table was filled anew, as a file is.
            boolean someRemain = rows.unchanged() > 0 || last.hadOtherColumnsThan(relation);
            if (key.isEmpty() && someRemain && rows.unchanged() < last.seen().size()) {
                throw new AssayException(
                        ErrorCode.SOURCE_FAILED,
                        "Rows that were loaded have changed or gone, and with no key they cannot be told from new ones,"
                                + " so the dataset would have them twice." + NEEDS_KEY_OR_CURSOR);
            }
            return new Read(new Position(null, seen, last.watermark(), relation.names()), notes(rows));
        });
    }

    private static Identity identity(PostgresSession session, Cursor cursor, Position last) throws SQLException {
        List<Relation.Field> key = cursor.relation().primaryKey(session);
        List<Relation.Field> columns =
                Stream.concat(key.stream(), Stream.of(cursor.column())).toList();
        if (last.columns().isEmpty() && last.seen().size() > 0) {
            // Release 0.1.0 kept no identities. With no look-back, all the rows that it remembered were at its floor.
            String floor = cursor.lookback() == null && !cursor.isDate() ? last.floor() : null;
            return Identity.of(columns, Identity.Kind.UNRECORDED, floor == null ? "false" : cursor.at(floor));
        }
        // Many rows share a date or a NULL, so there a row that differs is more likely another.
        boolean trusted = !key.isEmpty() || last.hadOtherColumnsThan(cursor.relation());
        return Identity.of(
                columns,
                key.isEmpty() ? Identity.Kind.SHARED : Identity.Kind.UNIQUE,
                trusted ? "true" : cursor.isDate() ? "false" : cursor.column().sql() + " IS NOT NULL");
    }

    private static List<String> notes(NewRows rows) {
        List<String> notes = new ArrayList<>();
        if (rows.changed() > 0) {
            notes.add(String.format(
                    Locale.ROOT,
                    "%,d of the rows that were loaded have changed since. The dataset is appended, so it keeps them as"
                            + " they were; with a key it would follow.",
                    rows.changed()));
        }
        if (rows.unaccounted() > 0) {
            notes.add(String.format(
                    Locale.ROOT,
                    "%,d of the rows that were read last before the upgrade have changed or gone. The dataset is"
                            + " appended, so it has both versions of one that changed.",
                    rows.unaccounted()));
        }
        return notes;
    }

    private Cursor cursor(PostgresSession session) throws SQLException {
        Relation relation = Relation.of(session, place);
        return new Cursor(relation, relation.field(Objects.requireNonNull(place.cursor())), place.lookback());
    }

    private static RowHashes copy(PostgresSession session, Relation relation, String wanted, JsonLines out)
            throws SQLException, IOException {
        return new NewRows(session, relation, RowHashes.NONE, Identity.NONE).copy(wanted, "false", out);
    }
}
