package dev.assay.sandbox;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.FileFormat;
import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Acceptance;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.ContractDraft;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.ReadSettings;
import dev.assay.contracts.model.Version;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.TableName;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.ColumnProfiles;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.ingest.bronze.BronzeTables;
import dev.assay.quality.TableRules;
import dev.assay.sealing.MemoryKeys;
import dev.assay.sealing.Sealing;
import dev.assay.silver.LiveMajor;
import dev.assay.silver.MemoryLedger;
import dev.assay.silver.Order;
import dev.assay.silver.Relatives;
import dev.assay.silver.SilverTables;
import dev.assay.tables.Lake;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableVersion;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs files through the services' own code in a temporary folder, for the commands that need no stack. */
public final class TrialLake implements AutoCloseable {
    private final MemoryKeys keys = new MemoryKeys();
    private final Path folder;
    private final EngineSettings settings;
    private final Lake lake;
    private final Engine engine;

    public record Trial(BronzeBatch bronze, Verdict verdict) {}

    /** @param obstacles why a column is text although it looks like numbers or dates, and the malformed lines */
    public record Draft(Contract contract, BronzeBatch bronze, List<Rejection> obstacles) {}

    public TrialLake() throws IOException {
        this.folder = Files.createTempDirectory("assay-");
        this.settings = new EngineSettings(folder, "2GB").with(keys);
        this.lake = Lake.temporary(folder);
        this.engine = new DuckDbEngine(settings);
    }

    /** A file is read more than once, so a pipe is copied first. */
    public BronzeTables.Original original(String name, Path file) throws IOException {
        if (Files.isRegularFile(file)) {
            return new BronzeTables.Original(name, file);
        }
        Path copy = Files.createTempFile(folder, "piped-", "");
        try (InputStream pipe = new FileInputStream(file.toFile())) {
            Files.copy(pipe, copy, StandardCopyOption.REPLACE_EXISTING);
        }
        return new BronzeTables.Original(name, copy);
    }

    /** The verdict that the files would get as a dataset's first batch. */
    public Trial check(Dataset dataset, Version version, List<BronzeTables.Original> files) {
        BronzeBatch bronze = append(dataset, files);
        SilverTables silver = new SilverTables(lake, engine, new MemoryLedger(), Relatives.NONE);
        LiveMajor major = new LiveMajor(dataset, version, 1);
        Acceptance beyondReach = new Acceptance(
                TableRules.ofDataset(major.silver(), dataset).namesOfRulesOnOtherTables(engine),
                "it reads another table, which only a stack has");
        return new Trial(bronze, silver.promote(major, bronze, new Order("check", beyondReach, new Cancellation())));
    }

    /** What {@link #check} has published. */
    public PlannedFiles rows(TableName table) {
        return lake.get(table).files();
    }

    /** A draft contract that every well-formed row of the file meets. */
    public Draft infer(String name, BronzeTables.Original file, ReadSettings read) throws IOException {
        Dataset unknown =
                ContractDraft.of(name, List.of(), false, read).datasets().get(0);
        BronzeBatch batch = append(unknown, List.of(file));
        if (batch.columns().isEmpty()) {
            throw new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    file.name() + " has no well-formed record with a key, so there is nothing to infer from.");
        }
        TableVersion bronze = lake.get(TableName.bronze(unknown.name()));
        FileFormat format = batch.files().get(0).format();
        List<ContractDraft.Field> fields = ColumnProfiles.of(
                settings,
                bronze.files(),
                // An Avro file reaches bronze as JSON does, with its numbers typed.
                format == FileFormat.AVRO ? FileFormat.JSON : format,
                batch.columns(),
                format == FileFormat.PARQUET ? Optional.of(file.path()) : Optional.empty());
        List<Rejection> all = new ArrayList<>();
        // Whether a column's notation is settled depends on the other columns, so the draft is tried until it holds.
        while (true) {
            Contract contract = ContractDraft.of(name, fields, false, read);
            List<Rejection> rejections = rejections(contract.datasets().get(0), bronze);
            List<ContractDraft.Field> weaker =
                    fields.stream().map(field -> weakened(field, rejections)).toList();
            if (weaker.equals(fields)) {
                all.addAll(rejections);
                return new Draft(contract, batch, all);
            }
            rejections.stream().filter(rejection -> rejection.column() != null).forEach(all::add);
            fields = weaker;
        }
    }

    private List<Rejection> rejections(Dataset dataset, TableVersion bronze) {
        try (CheckedRows rows =
                engine.check(dataset, Engine.BronzeRows.of(bronze, List.of(1L)), List.of(), new Cancellation())) {
            return CheckedRows.rejections(rows.brokenRules());
        }
    }

    private static ContractDraft.Field weakened(ContractDraft.Field field, List<Rejection> rejections) {
        return rejections.stream().anyMatch(rejection -> field.name().equals(rejection.column()))
                ? new ContractDraft.Field(field.name(), ColumnType.Scalar.TEXT, field.required(), field.key())
                : field;
    }

    private BronzeBatch append(Dataset dataset, List<BronzeTables.Original> files) {
        return new BronzeTables(lake, engine, folder, keys)
                .append(
                        dataset,
                        Sealing.of(List.of(dataset)),
                        new BronzeTables.Landed(1, "trial", Instant.now().truncatedTo(ChronoUnit.MICROS), files),
                        new Cancellation());
    }

    @Override
    public void close() {
        Folders.deleteTree(folder);
    }
}
