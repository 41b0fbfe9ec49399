package dev.assay.ingest.sources.postgres;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Sha256;
import dev.assay.ingest.sources.JsonLines;
import java.io.IOException;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One read: writes the rows that the last one has not, and remembers those that the next will meet again. */
final class NewRows {
    private final PostgresSession session;
    private final Relation relation;
    private final RowHashes seen;
    private final Identity identity;
    private final MessageDigest digest = Sha256.newDigest();
    private final LongStream.Builder remembered = LongStream.builder();
    private final BitSet met = new BitSet();
    private long unchanged;
    private long changed;
    private boolean inDoubt;

    /**
     * What tells that a changed row is one that was read, for a dataset that would else have it twice.
     *
     * @param sql gives a text for each row, or NULL
     * @param trusted SQL that says whether it is to be gone by in this read
     */
    record Identity(String sql, Kind kind, String trusted) {
        static final Identity NONE = new Identity("NULL::text", Kind.UNIQUE, "false");

        enum Kind {
            UNIQUE,
            /** Rows may share it, so only those beyond the number that was seen are new. */
            SHARED,
            /** The last read kept none, and the trusted rows are those that stand where its rows did. */
            UNRECORDED
        }

        static Identity of(List<Relation.Field> columns, Kind kind, String trusted) {
            return new Identity(
                    "ROW("
                            + String.join(
                                    ", ",
                                    columns.stream().map(Relation.Field::sql).toList()) + ")::text",
                    kind,
                    trusted);
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
    private record Row(byte[] json, boolean remember, byte @Nullable [] identity, boolean trusted) {}

    private interface Visitor {
        void visit(Row row) throws IOException;
    }

    NewRows(PostgresSession session, Relation relation, RowHashes seen, Identity identity) {
        this.session = session;
        this.relation = relation;
        this.seen = seen;
        this.identity = identity;
    }

    /** Of the rows that meet {@code wanted}. Gives the hashes of those among them that meet {@code remember}. */
    RowHashes copy(String wanted, String remember, JsonLines out) throws SQLException, IOException {
        scan(wanted, remember, row -> take(row, out));
        if (inDoubt) {
            // Only now is it known how many of the rows that share an identity are accounted for.
            BitSet metAgain = new BitSet();
            scan(wanted, "false", row -> {
                if (!seen.meet(hash(row.json()), metAgain) && hasKnownIdentity(row)) {
                    if (meetIdentity(row)) {
                        changed++;
                    } else {
                        out.write(row.json());
                    }
                }
            });
        }
        return RowHashes.of(remembered.build());
    }

    /** The rows that are as they were. */
    long unchanged() {
        return unchanged;
    }

    /** The rows that were left out although they differ, since an earlier version was read. */
    long changed() {
        return changed;
    }

    /** The rows of a read that kept no identities which have gone, or have changed and may have been written again. */
    long unaccounted() {
        return identity.kind() == Identity.Kind.UNRECORDED ? seen.size() - unchanged - changed : 0;
    }

    private void take(Row row, JsonLines out) throws IOException {
        if (!row.remember() && seen.size() == 0) {
            out.write(row.json());
            return;
        }
        long hash = hash(row.json());
        if (row.remember()) {
            remembered.add(hash);
            if (row.identity() != null) {
                remembered.add(hash(row.identity()));
            }
        }
        if (seen.meet(hash, met)) {
            unchanged++;
            meetIdentity(row);
        } else if (!hasKnownIdentity(row)) {
            out.write(row.json());
        } else if (identity.kind() == Identity.Kind.UNIQUE) {
            changed++;
        } else {
            inDoubt = true;
        }
    }

    private boolean hasKnownIdentity(Row row) {
        return row.trusted()
                && (identity.kind() == Identity.Kind.UNRECORDED
                        || (row.identity() != null && seen.contains(hash(row.identity()))));
    }

    private boolean meetIdentity(Row row) {
        return identity.kind() == Identity.Kind.UNRECORDED
                ? unaccounted() > 0
                : row.identity() != null && seen.meet(hash(row.identity()), met);
    }

    private long hash(byte[] text) {
        return RowHashes.hash(digest, text);
    }

    /** OFFSET 0 keeps PostgreSQL from making each row's JSON twice. A row over the limit is not even sent. */
    private void scan(String wanted, String remember, Visitor visitor) throws SQLException, IOException {
        session.stream(
                """
                SELECT CASE WHEN octet_length(doc) <= %d THEN doc END, remember, id, trusted FROM (
                  SELECT row_to_json(%s.*)::text AS doc, %s AS remember, %s AS id, %s AS trusted FROM %s WHERE %s OFFSET 0
                ) AS assay_rows
                """.formatted(
                                JsonLines.LONGEST_RECORD,
                                Relation.ALIAS,
                                remember,
                                identity.sql(),
                                identity.trusted(),
                                relation.sql(),
                                wanted),
                cells -> {
                    byte[] json = cells.next();
                    if (json == null || json.length > JsonLines.LONGEST_RECORD) {
                        throw new AssayException(
                                ErrorCode.SOURCE_FAILED,
                                "A row is over the limit of 16 MiB, so nothing was read. Use a query that leaves its largest column out.");
                    }
                    visitor.visit(new Row(json, cells.nextIsTrue(), cells.next(), cells.nextIsTrue()));
                });
    }
}
