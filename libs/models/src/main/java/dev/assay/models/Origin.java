package dev.assay.models;

import static dev.assay.stored.Codec.BOOLEAN;
import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TABLE;

import dev.assay.core.TableName;
import dev.assay.stored.Codec;
import dev.assay.stored.StoredFormat;
import dev.assay.tables.InputSnapshot;
import dev.assay.tables.Lake;
import dev.assay.tables.RenameLog;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * An entry of {@link Stamp#ORIGINS}: a version that a model was built from, however indirectly.
 *
 * @param scheduled whether a model with a schedule lies on the way, so that no batch will move this version on
 */
record Origin(TableName table, long snapshotId, boolean scheduled) {
    static final StoredFormat<List<Origin>> FORMAT = new StoredFormat<>(
            "origins",
            1,
            Codec.<Origin>object(in -> new Origin(
                            in.get("table", Origin::table, TABLE),
                            in.get("snapshot_id", Origin::snapshotId, LONG),
                            in.orElse("scheduled", Origin::scheduled, BOOLEAN, false)))
                    .list());

    static List<Origin> of(TableVersion version) {
        return version.ofSnapshot(Stamp.ORIGINS)
                .map(FORMAT::read)
                // Release 0.1.0 gave a scheduled model no origins. A rollback has none, so that it holds nothing back.
                .or(() -> version.ofSnapshot(Stamp.INPUTS)
                        .filter(inputs -> version.ofSnapshot(Stamp.ROLLBACK).isEmpty())
                        .map(inputs -> InputSnapshot.FORMAT.read(inputs).stream()
                                .map(input -> new Origin(input.table(), input.snapshotId(), true))
                                .toList()))
                .orElse(List.of());
    }

    /** The same, by the names that the tables have now. */
    static List<Origin> of(TableVersion version, UnaryOperator<Origin> renamed) {
        return of(version).stream().map(renamed).toList();
    }

    static UnaryOperator<Origin> renamedIn(Lake lake) {
        RenameLog renames = lake.renames();
        return origin ->
                new Origin(renames.resolve(origin.table, origin.snapshotId, lake), origin.snapshotId, origin.scheduled);
    }

    /** Empty if it is no longer kept. */
    Optional<TableVersion> versionIn(Lake lake) {
        return lake.find(table).flatMap(newest -> new TableHistory(newest).find(snapshotId));
    }

    Origin onSchedule() {
        return new Origin(table, snapshotId, true);
    }
}
