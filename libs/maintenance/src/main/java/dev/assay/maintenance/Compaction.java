package dev.assay.maintenance;

import dev.assay.api.maintenance.Compacted;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.engine.Engine;
import dev.assay.engine.Rewriter;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.RewriteDataFiles;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

/** Stages a table's rows in fewer files, as the version that the table already has. */
record Compaction(Engine engine, Cancellation cancellation) {

    /** The little that a load does on its way. It stages a snapshot unless nothing was due. */
    Compacted autoCompact(TableTransaction transaction) {
        TableVersion table = transaction.base().orElseThrow();
        List<Rewrite> rewrites = AutoCompaction.of(table);
        if (rewrites.isEmpty()) {
            return Compacted.NOTHING;
        }
        try (Rewriter rewriter = engine.rewriter(cancellation)) {
            Deletions deletions = new Deletions(rewriter, rewrites.stream().map(Rewrite::partition));
            return stage(transaction, rewrites, deletions, rewriter);
        }
    }

    /** One step of the upkeep. It stages a snapshot unless there was nothing to do. */
    Compacted step(TableTransaction transaction) {
        TableVersion table = transaction.base().orElseThrow();
        try (Rewriter rewriter = engine.rewriter(cancellation)) {
            Deletions deletions = new Deletions(rewriter, table.partitions().stream());
            return stage(transaction, new CompactionPlanner(table, deletions).take(1), deletions, rewriter);
        }
    }

    Compacted preview(TableVersion table, int steps) {
        try (Rewriter rewriter = engine.rewriter(cancellation)) {
            Deletions deletions = new Deletions(rewriter, table.partitions().stream());
            long replaced = 0;
            long written = 0;
            for (Rewrite chosen : new CompactionPlanner(table, deletions).take(steps)) {
                Rewrite rewrite = deletions.completing(chosen);
                replaced += rewrite.data().size() + rewrite.deletes().size();
                written += rewrite.groups().stream()
                        .filter(group -> deletions.liveRows(group) > 0)
                        .count();
                written += deletions.stillNamed(rewrite).isEmpty() ? 0 : 1;
            }
            return new Compacted(replaced, written, RewriteDataFiles.mergeableManifests(table));
        }
    }

    private static Compacted stage(
            TableTransaction transaction, List<Rewrite> chosen, Deletions deletions, Rewriter rewriter) {
        TableVersion table = transaction.base().orElseThrow();
        List<DataFile> data = new ArrayList<>();
        List<DeleteFile> deletes = new ArrayList<>();
        for (Rewrite rewrite : chosen.stream().map(deletions::completing).toList()) {
            for (List<DataFile> group : rewrite.groups()) {
                PlannedFiles rows = new PlannedFiles(
                        table.schema(), Rewrite.locations(group), List.copyOf(deletions.filesNaming(group)));
                transaction.stageRows(rewrite.partition(), folder -> rewriter.writeRows(rows, folder));
            }
            PlannedFiles left = new PlannedFiles(
                    table.schema(), deletions.stillNamed(rewrite), Rewrite.locations(rewrite.deletes()));
            if (!left.data().isEmpty()) {
                transaction.stagePositionDeletes(rewrite.partition(), folder -> rewriter.writeDeletes(left, folder));
            }
            data.addAll(rewrite.data());
            deletes.addAll(rewrite.deletes());
        }
        Compacted done = new Compacted(
                data.size() + deletes.size(),
                transaction.stagedFileCount(),
                RewriteDataFiles.mergeableManifests(table));
        if (!done.equals(Compacted.NOTHING)) {
            audit(transaction, transaction.stagedRows(), deletions.liveRows(data));
            new RewriteDataFiles(data, deletes).stageSnapshot(transaction);
            audit(transaction, transaction.published().rows(), table.rows());
        }
        return done;
    }

    private static void audit(TableTransaction transaction, long rows, long expected) {
        if (rows != expected) {
            throw new AssayException(
                    ErrorCode.AUDIT_FAILED,
                    "Compacting %s gave %s rows where there should be %s, so the table is unchanged. Please report this."
                            .formatted(transaction.name(), rows, expected));
        }
    }
}
