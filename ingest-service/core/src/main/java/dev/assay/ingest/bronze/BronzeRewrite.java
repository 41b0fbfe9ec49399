package dev.assay.ingest.bronze;

import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.engine.Engine;
import dev.assay.engine.Losses;
import dev.assay.engine.Places;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.List;
import java.util.Map;

/** Replaces the files of some batches with rows that have lost something, so that the rest read as they did. */
public record BronzeRewrite(
        Engine engine, TableTransaction transaction, List<Long> batchIds, Cancellation cancellation) {

    /** Their rows are to be staged again, those of other batches too. */
    public PlannedFiles files() {
        return table().filesOf(batchIds);
    }

    /** The table's losses, with how these batches are written while they are whole. */
    public Losses pinning(List<Dataset> majors) {
        Places places = Places.of(transaction.base());
        Engine.BronzeRows whole = Engine.BronzeRows.of(
                table(), batchIds.stream().map(places::baseOf).distinct().toList());
        Losses losses = whole.losses();
        for (Dataset major : majors) {
            losses = losses.pinning(major, engine.inspector(cancellation).conventions(major, whole));
        }
        return losses;
    }

    /** @param removed how many rows were left out on purpose */
    public void publish(long removed, Losses losses) {
        transaction.replaceFiles(files());
        losses.noteIn(transaction);
        transaction.stageSnapshot(keptStamps(table()));
        if (transaction.published().rows() + removed != table().rows()) {
            throw new AssayException(
                    ErrorCode.AUDIT_FAILED,
                    "Rewriting " + transaction.name()
                            + " would have changed its number of rows, so nothing was published. Please report this.");
        }
        transaction.publishShape();
    }

    /** For a version that has the same batches as this one. */
    static Map<Stamp, String> keptStamps(TableVersion table) {
        return table.latest(Stamp.BATCHES)
                .map(batches -> Map.of(Stamp.BATCHES, batches))
                .orElse(Map.of());
    }

    private TableVersion table() {
        return transaction.base().orElseThrow();
    }
}
