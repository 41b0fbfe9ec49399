package dev.assay.ingest.bronze;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.FileFormat;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.engine.Engine;
import dev.assay.formats.values.SourceColumns;
import dev.assay.sealing.KeyIssuer;
import dev.assay.sealing.Sealing;
import dev.assay.tables.ExpireSnapshots;
import dev.assay.tables.Lake;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.Schema;

/** Keeps personal data out of a bronze table, by sealing it on its way from scratch. */
record SealedBronze(Engine engine, Path scratch, Sealing sealing, KeyIssuer keys, Cancellation cancellation) {
    static final String ATTRIBUTION = "assay.sealed-by";

    /** Some 2 GB of a large file, within which a cell that many rows have is sealed once. */
    private static final int FILES_AT_ONCE = 16;

    /** What has been sealed stays so, whatever a later contract says. */
    boolean appliesTo(TableTransaction bronze) {
        return sealing.personal()
                || bronze.base()
                        .filter(base -> SealedColumns.any(base.schema()))
                        .isPresent();
    }

    /** Seals what is stored, if the contracts ask for more than it has. The old versions go with their files. */
    boolean catchUp(TableTransaction bronze) {
        Optional<TableVersion> stored = bronze.base().filter(base -> sealing.personal());
        if (stored.isEmpty()
                || (stored.get().property(ATTRIBUTION).equals(Optional.of(sealing.attribution()))
                        && marked(stored.get().schema(), bronze)
                                .sameSchema(stored.get().schema()))) {
            return false;
        }
        TableVersion table = stored.get();
        reshape(bronze, table.schema());
        if (table.snapshotId().isEmpty()) {
            bronze.publishShape();
            return true;
        }
        ExpireSnapshots past = ExpireSnapshots.everything(bronze);
        engine.vault(cancellation).stageSealed(table.files(), sealing, keys, bronze);
        if (bronze.stagedRows() != table.rows()) {
            throw new AssayException(
                    ErrorCode.AUDIT_FAILED,
                    "Sealing " + table.name()
                            + " would have changed its number of rows, so nothing was published. Please report this.");
        }
        bronze.publish(BronzeRewrite.keptStamps(table));
        past.finish();
        return true;
    }

    BronzeBatch stage(Dataset dataset, BronzeTables.Landed batch, TableTransaction bronze) {
        Path folder = Folders.create(scratch.resolve("clear-" + UUID.randomUUID()));
        try (TableTransaction clear = Lake.temporary(folder).begin(bronze.name())) {
            BronzeBatch staged = new BatchStaging(engine, scratch, dataset, batch, bronze, clear, cancellation)
                    .stage((format, part, origin) -> {
                        requireHeader(dataset, format, origin.columns());
                        engine.stageText(part, origin, clear, cancellation);
                    });
            staged.files().forEach(file -> requireHeader(dataset, file.format(), staged.commonColumns()));
            reshape(bronze, clear.schema());
            List<String> files = clear.stagedFiles().data();
            for (int from = 0; from < files.size(); from += FILES_AT_ONCE) {
                List<String> some = files.subList(from, Math.min(files.size(), from + FILES_AT_ONCE));
                engine.vault(cancellation)
                        .stageSealed(new PlannedFiles(clear.schema(), some, List.of()), sealing, keys, bronze);
            }
            return staged;
        } finally {
            Folders.deleteTree(folder);
        }
    }

    /** Without a header, somebody's row would become the names of columns, which nothing seals or erases. Change events name their own. */
    private void requireHeader(Dataset dataset, FileFormat format, List<String> columns) {
        Set<String> known = SourceColumns.keys(dataset);
        if (sealing.personal()
                && format.hasHeader()
                && dataset.read().envelope() == null
                && columns.stream().map(ColumnNames::matchKey).noneMatch(known::contains)) {
            throw new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    "A file's first line names none of the contract's columns, and may be somebody's data. Give the file a header, or set delimiter, headerRow or sourceName.");
        }
    }

    private void reshape(TableTransaction bronze, Schema columns) {
        bronze.reshape(marked(columns, bronze));
        bronze.setProperty(ATTRIBUTION, sealing.attribution());
    }

    private Schema marked(Schema columns, TableTransaction bronze) {
        return SealedColumns.mark(
                columns,
                name -> sealing.covers(name)
                        || bronze.base()
                                .filter(base -> SealedColumns.isSealed(base.schema(), name))
                                .isPresent());
    }
}
