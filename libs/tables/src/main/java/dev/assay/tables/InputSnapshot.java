package dev.assay.tables;

import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TABLE;

import dev.assay.core.TableName;
import dev.assay.stored.Codec;
import dev.assay.stored.StoredFormat;
import java.util.List;

/** An entry of {@link Stamp#INPUTS}: a version that a model's SQL read. */
public record InputSnapshot(TableName table, long snapshotId) {
    public static final StoredFormat<List<InputSnapshot>> FORMAT = new StoredFormat<>(
            "inputs",
            1,
            Codec.<InputSnapshot>object(in -> new InputSnapshot(
                            in.get("table", InputSnapshot::table, TABLE),
                            in.get("snapshot_id", InputSnapshot::snapshotId, LONG)))
                    .list());

    /** Empty for a version that no model built. */
    public static List<InputSnapshot> of(TableVersion version) {
        return FORMAT.read(version.ofSnapshot(Stamp.INPUTS).orElse("[]"));
    }
}
