package dev.assay.tables;

import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TABLE;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.object;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.stored.Codec;
import dev.assay.stored.StoredFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/**
 * Changes several tables as one. The followers' new metadata is written first; the leader's commit names it, and
 * decides; then the followers commit. Whoever comes next finishes what a crash left, so a follower may lag but never
 * differs. It holds only if every change to a follower goes through here.
 */
public final class JointCommit {
    private static final Codec<Prepared> PREPARED = object(in -> new Prepared(
            in.get("table", Prepared::table, TABLE), in.get("metadata_file", Prepared::metadataFile, TEXT)));

    private static final StoredFormat<Change> FORMAT = new StoredFormat<>(
            "last-change",
            1,
            object(in -> new Change(
                    in.get("number", Change::number, LONG),
                    in.get("followers", Change::followers, PREPARED.list()),
                    in.get("note", Change::note, TEXT))));

    static final String LAST = "assay.last-change";
    private static final String FOLLOWED = "assay.followed-change";

    private final Lake lake;
    private final TableTransaction leader;
    private final Change last;

    /**
     * @param number rises with each change
     * @param note whatever else is to follow, such as an entry in a ledger
     */
    public record Change(long number, List<Prepared> followers, String note) {}

    public record Prepared(TableName table, String metadataFile) {}

    /** Finishes the last change, so begin the followers' transactions after this. */
    public JointCommit(Lake lake, TableTransaction leader) {
        this.lake = lake;
        this.leader = leader;
        this.last = lastOf(leader.base());
        last.followers().forEach(this::finish);
    }

    /** Its number is 0 if there was none. */
    public Change last() {
        return last;
    }

    /** Commits the transactions with the snapshots that they have staged. */
    public Change commit(List<TableTransaction> followers, String note) {
        long number = last.number() + 1;
        followers.forEach(follower -> follower.setProperty(FOLLOWED, Long.toString(number)));
        Change change = new Change(
                number,
                followers.stream()
                        .map(follower -> new Prepared(follower.name(), follower.prepare()))
                        .toList(),
                note);
        leader.setProperty(LAST, FORMAT.write(change));
        try {
            leader.publishShape();
        } catch (AssayException e) {
            // In this order: by the time that another change has replaced this one, its followers have committed.
            if (e.code() == ErrorCode.COMMIT_CONFLICT
                    && !lastOf(lake.find(leader.name())).equals(change)) {
                for (int i = 0; i < followers.size(); i++) {
                    followers.get(i).withdraw(change.followers().get(i).metadataFile());
                }
            }
            throw e;
        }
        for (int i = 0; i < followers.size(); i++) {
            followers.get(i).publishShape();
            followers.get(i).io().deleteFile(change.followers().get(i).metadataFile());
        }
        return change;
    }

    /** The followers that have yet to commit the leader's last change. */
    static Stream<Prepared> unfinished(TableMetadata leader, Function<Prepared, Optional<TableMetadata>> followers) {
        return Stream.ofNullable(leader.properties().get(LAST))
                .map(FORMAT::read)
                .flatMap(change -> change.followers().stream()
                        .filter(follower -> followers
                                        .apply(follower)
                                        .map(table -> table.propertyAsLong(FOLLOWED, 0))
                                        .orElse(0L)
                                < change.number()));
    }

    /** The value of {@link #LAST}, with its files elsewhere. */
    static String relocated(String stored, Function<Prepared, String> file) {
        Change change = FORMAT.read(stored);
        return FORMAT.write(new Change(
                change.number(),
                change.followers().stream()
                        .map(follower -> new Prepared(follower.table(), file.apply(follower)))
                        .toList(),
                change.note()));
    }

    private void finish(Prepared prepared) {
        try (TableTransaction follower = lake.begin(prepared.table())) {
            long followed = follower.base()
                    .flatMap(table -> table.property(FOLLOWED))
                    .map(Long::parseLong)
                    .orElse(0L);
            if (followed < last.number()) {
                follower.publishPrepared(prepared.metadataFile());
            }
        }
    }

    private static Change lastOf(Optional<TableVersion> table) {
        return table.flatMap(version -> version.property(LAST))
                .map(FORMAT::read)
                .orElse(new Change(0, List.of(), ""));
    }
}
