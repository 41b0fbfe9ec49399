package dev.assay.query;

import dev.assay.api.lineage.Provenance;
import dev.assay.api.lineage.Provenance.Input;
import dev.assay.api.lineage.Provenance.Version;
import dev.assay.api.query.PublishedVersion;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.stored.BatchFormats;
import dev.assay.tables.InputSnapshot;
import dev.assay.tables.Lake;
import dev.assay.tables.RenameLog;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads what a version was made from out of the snapshots' stamps, which were committed with the rows. */
public final class Provenances {
    private final Lake lake;
    private final RenameLog renames;
    private final Map<TableName, Optional<TableHistory>> histories = new HashMap<>();

    private Provenances(Lake lake) {
        this.lake = lake;
        this.renames = lake.renames();
    }

    /** @param version its number or its snapshot's id; null for the newest */
    public static Provenance of(Lake lake, TableName table, @Nullable Long version) {
        Provenances reader = new Provenances(lake);
        TableHistory history = reader.history(table)
                .filter(found -> found.newest().isPresent())
                .orElseThrow(() -> new AssayException(
                        ErrorCode.UNKNOWN_VERSION, table + " has no version: nothing was ever published in it."));
        Version asked = reader.describe(
                history.version(version == null ? history.newest().orElseThrow().version() : version));
        Map<Input, Version> upstream = new LinkedHashMap<>();
        reader.follow(asked, upstream);
        return new Provenance(asked, List.copyOf(upstream.values()));
    }

    private void follow(Version version, Map<Input, Version> found) {
        for (Input input : version.inputs()) {
            if (!found.containsKey(input)) {
                Version next = history(input.table())
                        .flatMap(history -> history.find(Long.parseLong(input.snapshotId())))
                        .map(this::describe)
                        .orElseGet(() ->
                                new Version(input.table(), input.snapshotId(), null, null, null, null, List.of()));
                found.put(input, next);
                follow(next, found);
            }
        }
    }

    private Optional<TableHistory> history(TableName table) {
        return histories.computeIfAbsent(table, unread -> lake.find(table).map(TableHistory::new));
    }

    /** The quarantine holds rows of blocked batches too, so the accepted ones say nothing of it. */
    private Version describe(TableVersion table) {
        PublishedVersion published = new TableHistory(table).newest().orElseThrow();
        return new Version(
                table.name(),
                published.snapshotId(),
                published,
                table.ofSnapshot(Stamp.CONTRACT_VERSION).orElse(null),
                table.ofSnapshot(Stamp.SQL_SHA256).orElse(null),
                table.ofSnapshot(Stamp.BATCHES)
                        .filter(json -> table.name().layer() != Layer.QUARANTINE)
                        .map(BatchFormats.BATCH_SET::read)
                        .orElse(null),
                table.ofSnapshot(Stamp.INPUTS).stream()
                        .flatMap(json -> InputSnapshot.FORMAT.read(json).stream())
                        .map(input -> new Input(
                                renames.resolve(input.table(), input.snapshotId(), lake),
                                Long.toString(input.snapshotId())))
                        .distinct()
                        .toList());
    }
}
