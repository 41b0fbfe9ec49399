package dev.assay.engine;

import static dev.assay.stored.Codec.INSTANT;
import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.label;

import dev.assay.api.batches.Substitution;
import dev.assay.stored.Codec;
import dev.assay.stored.StoredFormat;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a dataset's batches stand in the order. Most have the place of their own id. One that was read again or replaces
 * another has that one's. An amendment, which is a batch of corrections or dismissals, has the place of its base, the
 * batch whose rejects it settles, and each of its rows has the number of the row that it settles.
 *
 * @param taken by batch, for those that have another's place
 * @param amendments those that are in force for the rows at hand
 */
public record Places(Map<Long, Taken> taken, List<Long> amendments) {
    private static final StoredFormat<List<Taken>> FORMAT = new StoredFormat<>(
            "places",
            1,
            Codec.<Taken>object(in -> new Taken(
                            in.get("batch_id", Taken::batchId, LONG),
                            in.get("kind", Taken::kind, label(Substitution.Kind.class)),
                            in.get("of", Taken::of, LONG),
                            in.get("place", Taken::place, LONG),
                            in.get("at", Taken::at, INSTANT)))
                    .list());

    /** Bronze commits it together with a batch's rows, so it holds for every major and outlives the snapshots. */
    private static final String PROPERTY = "assay.places";

    /** @param at when the place's first batch was ingested */
    public record Taken(long batchId, Substitution.Kind kind, long of, long place, Instant at) {}

    public static Places of(Optional<TableVersion> bronze) {
        Map<Long, Taken> taken = new TreeMap<>();
        bronze.flatMap(table -> table.property(PROPERTY)).stream()
                .flatMap(json -> FORMAT.read(json).stream())
                .forEach(each -> taken.put(each.batchId(), each));
        return new Places(taken, List.of());
    }

    public static void note(TableTransaction bronze, long batchId, Substitution what) {
        Map<Long, Taken> taken = new TreeMap<>(of(bronze.base()).taken);
        taken.put(batchId, new Taken(batchId, what.kind(), what.of(), what.place(), what.placedAt()));
        bronze.setProperty(PROPERTY, FORMAT.write(List.copyOf(taken.values())));
    }

    public Places with(List<Long> inForce) {
        return new Places(taken, inForce);
    }

    public long placeOf(long batchId) {
        return find(batchId).map(Taken::place).orElse(batchId);
    }

    /** With the id and the time of its place. */
    public Arrival placeOf(Arrival batch) {
        return find(batch.batchId())
                .map(each -> new Arrival(each.place(), each.at()))
                .orElse(batch);
    }

    /** The batch itself, unless it is an amendment. */
    public long baseOf(long batchId) {
        return find(batchId).filter(each -> each.kind().amends()).map(Taken::of).orElse(batchId);
    }

    public boolean amends(long batchId) {
        return baseOf(batchId) != batchId;
    }

    /** The other batches that have had this one's place. An amendment neither is one nor has any. */
    public List<Long> rivalsOf(long batchId) {
        long place = placeOf(batchId);
        return Stream.concat(Stream.of(place), taken.keySet().stream())
                .filter(id -> id != batchId && placeOf(id) == place && !amends(id) && !amends(batchId))
                .toList();
    }

    /** Whether in force or not. */
    public List<Long> amendmentsOf(Collection<Long> bases) {
        return taken.keySet().stream()
                .filter(id -> amends(id) && bases.contains(baseOf(id)))
                .toList();
    }

    /** The batch, and all that amend it. */
    public List<Long> withAmendments(long base) {
        return Stream.concat(Stream.of(base), amendmentsOf(Set.of(base)).stream())
                .toList();
    }

    public boolean dismisses(long batchId) {
        return find(batchId)
                .filter(each -> each.kind() == Substitution.Kind.DISMISSALS)
                .isPresent();
    }

    /** Those of the amendments in force that have rows for silver. */
    public List<Long> corrections() {
        return amendments.stream().filter(id -> !dismisses(id)).toList();
    }

    /** The place of a row, in SQL that every engine takes, as are the next two. */
    public String placeSql() {
        return mapped(taken.keySet(), this::placeOf);
    }

    /** The batch whose row a row is, or settles. */
    public String baseSql() {
        return mapped(taken.keySet(), this::baseOf);
    }

    /**
     * What follows a relation with {@code _batch_id} and {@code _row} to join its settled rows with {@code standing}, the
     * batch whose version of the row counts, and {@code dismissed}.
     *
     * @param bronze has those two columns of the amendments' rows
     */
    public String joinSettledSql(String bronze) {
        return """
                 LEFT JOIN (
                    SELECT base, _row AS settled_row, max(_batch_id) NOT IN (%1$s) AS dismissed,
                           max(CASE WHEN _batch_id IN (%1$s) THEN _batch_id ELSE base END) AS standing
                    FROM (SELECT %2$s AS base, _batch_id, _row FROM %3$s WHERE _batch_id IN (%4$s))
                    GROUP BY base, _row) settled ON %2$s = base AND _row = settled_row
                """.formatted(listed(corrections()), mapped(amendments, this::baseOf), bronze, listed(amendments));
    }

    private static String mapped(Collection<Long> batches, LongUnaryOperator to) {
        return batches.isEmpty()
                ? "_batch_id"
                : batches.stream()
                        .map(id -> "WHEN " + id + " THEN " + to.applyAsLong(id))
                        .collect(Collectors.joining(" ", "(CASE _batch_id ", " ELSE _batch_id END)"));
    }

    /** SQL has no empty list, and no batch has the id 0. */
    private static String listed(List<Long> ids) {
        return ids.isEmpty() ? "0" : ids.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }

    private Optional<Taken> find(long batchId) {
        return Optional.ofNullable(taken.get(batchId));
    }
}
