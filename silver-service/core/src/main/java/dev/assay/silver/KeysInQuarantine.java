package dev.assay.silver;

import dev.assay.contracts.model.LoadSettings;
import dev.assay.core.Cancellation;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.Engine;
import dev.assay.engine.StaleKeys;
import dev.assay.tables.Lake;
import dev.assay.tables.TableVersion;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Counts a whole table's {@link StaleKeys}. That reads the keys of all its batches, so it is done once for each version. */
public final class KeysInQuarantine {
    private final Lake lake;
    private final Engine engine;
    private final VerdictLedger ledger;
    private final Map<String, Count> counts = new ConcurrentHashMap<>();

    private record Count(List<String> versions, long keys) {}

    public KeysInQuarantine(Lake lake, Engine engine, VerdictLedger ledger) {
        this.lake = lake;
        this.engine = engine;
        this.ledger = ledger;
    }

    public long count(LiveMajor major, Cancellation cancellation) {
        AcceptedBatches accepted = new AcceptedBatches(lake, ledger, major);
        Optional<TableVersion> silver = lake.find(major.silver()).filter(table -> table.rows() > 0);
        Optional<TableVersion> quarantine = lake.find(major.quarantine()).filter(table -> table.rows() > 0);
        if (major.dataset().load().mode() == LoadSettings.Mode.APPEND || silver.isEmpty() || quarantine.isEmpty()) {
            return 0;
        }
        Engine.BronzeRows batches = accepted.rowsOf(accepted.batchesAfter(0));
        // The ledger is the last to hear of a change, so its batches are part of the version.
        List<String> versions = List.of(
                silver.get().metadataLocation(),
                quarantine.get().metadataLocation(),
                Integer.toString(batches.batchIds().hashCode()));
        Count known = counts.get(major.silver().toString());
        if (known != null && known.versions().equals(versions)) {
            return known.keys();
        }
        try (CheckedRows rows = engine.check(StaleKeys.narrowed(major.dataset()), batches, List.of(), cancellation)) {
            long keys = rows.staleKeys(silver.get().files(), quarantine.get().files());
            counts.put(major.silver().toString(), new Count(versions, keys));
            return keys;
        }
    }
}
