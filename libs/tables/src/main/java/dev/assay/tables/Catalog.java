package dev.assay.tables;

import dev.assay.api.query.Release;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Each table's pointer to its current metadata file, and the record of the releases that moved several at once. */
public interface Catalog {
    /**
     * @param from null for a table that is created
     * @param to null for one that is dropped
     */
    record Move(
            TableName table,
            @Nullable String from,
            @Nullable String to) {}

    /** Of those that exist, as they were at one moment. */
    Map<TableName, String> pointers(Collection<TableName> tables);

    List<TableName> tables(Layer layer);

    /** False if the pointer is not where the move expects it. */
    boolean move(Move move);

    void drop(TableName table);

    /**
     * Makes all the moves, or none and is empty. Releases take turns, so their times are in the order of their commits.
     *
     * @param moves is given the release's time, and may be asked again
     */
    Optional<Release> release(String runId, Instant notBefore, Function<Instant, List<Move>> moves);

    /** Newest first. */
    List<Release> releases(long below, int limit);

    /** The tables of all the releases after this time that have changed one of these. */
    Set<TableName> releasedWith(Collection<TableName> tables, Instant after);

    /**
     * Gives the tables their new names, in one step, and puts that on record, also for one that does not exist. One that is on
     * record already is left alone. False, with nothing changed, if a new name is taken.
     */
    boolean rename(List<RenameLog.Entry> renames);

    RenameLog renames();

    /** Pointers of its own, which are none of production's. */
    Catalog environment(String name);
}
