package dev.assay.models;

import dev.assay.tables.InputSnapshot;
import dev.assay.tables.Lake;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableVersion;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Finds a model's rows among those that a trial has computed, so that trying a change does not double its cost. */
final class Reuse {
    static final Reuse NOTHING = new Reuse(Optional.empty());

    private final Optional<Lake> trial;

    /** For each of the trial's snapshots that has been copied, the copy's. */
    private final Map<Long, Long> copies = new ConcurrentHashMap<>();

    Reuse(Optional<Lake> trial) {
        this.trial = trial;
    }

    /** A table of the same SQL and contract over the same rows. */
    Optional<TableVersion> find(ModelRun run) {
        return trial.flatMap(lake -> lake.find(run.table()))
                .filter(tried -> run.stamps().entrySet().stream()
                        .allMatch(stamp -> tried.ofSnapshot(stamp.getKey())
                                .map(value -> stamp.getKey() == Stamp.INPUTS || stamp.getKey() == Stamp.RULE_INPUTS
                                        ? asCopied(value)
                                        : value)
                                .equals(Optional.of(stamp.getValue()))));
    }

    void note(TableVersion original, TableVersion copy) {
        copies.put(original.snapshotId().orElseThrow(), copy.snapshotId().orElseThrow());
    }

    private String asCopied(String inputs) {
        return InputSnapshot.FORMAT.write(InputSnapshot.FORMAT.read(inputs).stream()
                .map(input ->
                        new InputSnapshot(input.table(), copies.getOrDefault(input.snapshotId(), input.snapshotId())))
                .toList());
    }
}
