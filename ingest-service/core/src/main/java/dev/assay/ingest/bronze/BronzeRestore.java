package dev.assay.ingest.bronze;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.lineage.BatchSet;
import dev.assay.api.maintenance.Tidied;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.Losses;
import dev.assay.engine.Rewriter;
import dev.assay.formats.input.TextFile;
import dev.assay.ingest.bronze.BronzeTables.Landed;
import dev.assay.maintenance.FileCheck;
import dev.assay.sealing.KeyIssuer;
import dev.assay.sealing.Sealing;
import dev.assay.tables.Lake;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import dev.assay.tables.TableLocks;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replaces bronze's lost and damaged files by reading their batches' originals again, under the same ids. */
public record BronzeRestore(Lake lake, Engine engine, Path scratch, KeyIssuer keys, Cancellation cancellation) {
    /** The name under which a person gives up the batches that cannot be read again. */
    public static final String LOST_BATCHES = "lostBatches";

    /** What has arrived for one dataset. */
    public interface Archive {
        /** Those that have reached bronze. */
        List<BronzeBatch> batches();

        /** Hands over the batch's files and the contract that they were read with. Empty if either is gone. */
        Optional<BronzeBatch> read(BronzeBatch batch, BiFunction<Dataset, Landed, BronzeBatch> reader);
    }

    /** Changes nothing if the table is whole. The report counts the files replaced, and the rows given up. */
    public Tidied run(Sealing sealing, Archive archive, @Nullable Acceptance accept) {
        TableName name = TableName.bronze(sealing.dataset());
        FileCheck files = new FileCheck(lake, engine, cancellation);
        // Without the lock, since it reads every file and nearly always finds nothing.
        if (files.verify(List.of(name)).stream().noneMatch(found -> found.failed())) {
            return Tidied.of(name, 0, 0);
        }
        return new TableLocks(lake).withLock(name, cancellation, () -> {
            try (TableTransaction transaction = lake.begin(name)) {
                Set<String> damaged = files.damaged(transaction);
                return damaged.isEmpty()
                        ? Tidied.of(name, 0, 0)
                        : restore(transaction, damaged, sealing, archive, accept);
            }
        });
    }

    private Tidied restore(
            TableTransaction transaction,
            Set<String> damaged,
            Sealing sealing,
            Archive archive,
            @Nullable Acceptance accept) {
        TableVersion table = transaction.base().orElseThrow();
        List<Long> givenUp = new ArrayList<>(
                Losses.LOST_BATCHES.read(table.property(Losses.GIVEN_UP).orElse("[]")));
        Map<Long, Long> readable =
                engine.inspector(cancellation).rowsByBatch(table.files().without(damaged));
        // Their originals went with their first expired row.
        BatchSet thinned = Losses.of(transaction.base()).thinned();
        List<BronzeBatch> incomplete = archive.batches().stream()
                .filter(batch -> batch.batchId() > Losses.expiredThrough(table)
                        && !givenUp.contains(batch.batchId())
                        && !thinned.contains(batch.batchId())
                        && readable.getOrDefault(batch.batchId(), 0L) < batch.rows())
                .toList();
        dropRowsOf(incomplete.stream().map(BronzeBatch::batchId).toList(), readable.keySet(), damaged, transaction);

        List<BronzeBatch> lost = new ArrayList<>();
        for (BronzeBatch batch : incomplete) {
            readAgain(archive, batch, sealing, transaction)
                    .ifPresentOrElse(again -> requireAlike(batch, again), () -> lost.add(batch));
        }
        long lostRows = lost.stream().mapToLong(BronzeBatch::rows).sum();
        if (!lost.isEmpty() && !Acceptance.covers(accept, LOST_BATCHES)) {
            throw cannotRestore(
                    table.name(),
                    "batch "
                            + lost.stream()
                                    .map(batch -> Long.toString(batch.batchId()))
                                    .collect(Collectors.joining(", ")),
                    lostRows);
        }
        requireSealedAsBefore(table, transaction);
        lost.forEach(batch -> givenUp.add(batch.batchId()));
        transaction.setProperty(Losses.GIVEN_UP, Losses.LOST_BATCHES.write(givenUp));
        transaction.stageSnapshot(BronzeRewrite.keptStamps(table));
        long unexplained = table.rows() - transaction.published().rows() - lostRows;
        if (unexplained > 0 && !thinned.equals(BatchSet.EMPTY)) {
            if (!Acceptance.covers(accept, LOST_BATCHES)) {
                throw cannotRestore(table.name(), "a batch that retention has thinned", unexplained);
            }
        } else if (unexplained != 0) {
            throw new AssayException(
                    ErrorCode.AUDIT_FAILED,
                    "Restoring " + table.name()
                            + " would have changed its number of rows, so nothing was published. Please report this.");
        }
        transaction.publishShape();
        return Tidied.restored(table.name(), damaged.size(), lostRows + unexplained);
    }

    /** A batch may also have rows in files that are whole, beside those of other batches. */
    private void dropRowsOf(
            List<Long> batchIds, Set<Long> readable, Set<String> damaged, TableTransaction transaction) {
        TableVersion table = transaction.base().orElseThrow();
        List<Long> inPart = batchIds.stream().filter(readable::contains).toList();
        PlannedFiles shared = inPart.isEmpty()
                ? PlannedFiles.none(table.schema())
                : table.filesOf(inPart).without(damaged);
        if (!shared.data().isEmpty()) {
            try (Rewriter rewriter = engine.rewriter(cancellation)) {
                transaction.stageRows(folder -> rewriter.writeRowsWithout(shared, inPart, folder));
            }
        }
        transaction.replaceFiles(new PlannedFiles(
                table.schema(),
                Stream.concat(damaged.stream(), shared.data().stream()).toList(),
                List.of()));
    }

    /** Empty also for a file that an earlier release misread, and this one refuses. */
    private Optional<BronzeBatch> readAgain(
            Archive archive, BronzeBatch batch, Sealing sealing, TableTransaction transaction) {
        long staged = transaction.stagedRows();
        try {
            return archive.read(
                    batch,
                    (dataset, landed) -> stage(dataset, asFirstRead(dataset, landed, batch), sealing, transaction));
        } catch (AssayException e) {
            if (e.code() != ErrorCode.FILE_UNREADABLE || transaction.stagedRows() != staged) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Each file in the encoding that it was read in, and with no new doubt about its quotes. */
    private static Landed asFirstRead(Dataset dataset, Landed landed, BronzeBatch first) {
        return landed.with(IntStream.range(0, landed.files().size())
                .mapToObj(i -> landed.files()
                        .get(i)
                        .readWith(dataset.read()
                                .settledAs(
                                        TextFile.encodingIn(first.files().get(i).notes()))))
                .toList());
    }

    /** A table that is not sealed yet is restored in the clear, so that it can then be sealed as a whole. */
    private BronzeBatch stage(Dataset dataset, Landed batch, Sealing sealing, TableTransaction transaction) {
        return SealedColumns.any(transaction.base().orElseThrow().schema())
                ? new SealedBronze(engine, scratch, sealing, keys, cancellation).stage(dataset, batch, transaction)
                : new BatchStaging(engine, scratch, dataset, batch, transaction, transaction, cancellation).stage();
    }

    private static void requireAlike(BronzeBatch first, BronzeBatch again) {
        if (first.rows() != again.rows() || !Set.copyOf(first.columns()).equals(Set.copyOf(again.columns()))) {
            throw new AssayException(
                    ErrorCode.AUDIT_FAILED,
                    "The original of batch %s of %s reads otherwise than it did, so nothing was restored. Please report this."
                            .formatted(first.batchId(), first.dataset()));
        }
    }

    /** The other files keep their cells, so the table must go on saying truly how those are sealed. */
    private static void requireSealedAsBefore(TableVersion table, TableTransaction transaction) {
        if (!transaction.schema().columns().containsAll(table.schema().columns())) {
            throw new AssayException(
                    ErrorCode.TABLE_DAMAGED,
                    "%1$s is damaged, and its contract now marks more columns as personal. Take that version back, run `assay rebuild %1$s`, and apply it again."
                            .formatted(table.name()));
        }
        table.property(SealedBronze.ATTRIBUTION)
                .ifPresent(before -> transaction.setProperty(SealedBronze.ATTRIBUTION, before));
    }

    private static AssayException cannotRestore(TableName table, String batches, long rows) {
        return new AssayException(ErrorCode.TABLE_DAMAGED, """
                %1$s cannot be restored, and is unchanged: the original of %2$s is gone or damaged, or no \
                version of the contract has the settings that it was read with. Put back from a backup the files that \
                `assay verify %1$s` names. Or give up those %3$s rows, in silver too, with \
                `assay rebuild %1$s --accept %4$s --reason TEXT`.""".formatted(table, batches, rows, LOST_BATCHES));
    }
}
