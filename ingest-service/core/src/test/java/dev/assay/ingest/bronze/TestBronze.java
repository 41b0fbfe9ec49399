package dev.assay.ingest.bronze;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Feed;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Cancellation;
import dev.assay.core.Folders;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.sealing.MemoryKeys;
import dev.assay.sealing.Sealing;
import dev.assay.storage.FolderStorage;
import dev.assay.storage.Storage;
import dev.assay.tables.FaultyCatalog;
import dev.assay.tables.Lake;
import dev.assay.tables.PlannedFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;

/** Real Iceberg tables in a folder, with a dataset named t whose files land in bronze. */
public class TestBronze {
    public final FaultyCatalog catalog;
    public final MemoryKeys keys = new MemoryKeys();
    public final EngineSettings settings;
    public final Lake lake;
    public Engine engine;

    protected String name = "t";

    private final List<Dataset> versions = new ArrayList<>();
    private final Path folder;
    private final FileIO io;
    private long lastBatch;

    public TestBronze(Path folder) {
        this(folder, new FolderStorage(folder.resolve("it's a=lake")));
    }

    public TestBronze(Path folder, Storage storage) {
        this.catalog = new FaultyCatalog();
        this.io = storage.io();
        this.folder = Folders.create(folder);
        this.settings = new EngineSettings(
                Folders.create(folder.resolve("scratch")), "1GB", Duration.ofDays(1), keys, storage::localFiles);
        this.lake = new Lake(catalog, storage);
        this.engine = new DuckDbEngine(settings);
    }

    /** Settings are written as "name: value", columns as the inside of a YAML flow mapping. */
    public TestBronze contract(String version, List<String> datasetSettings, String... columns) {
        StringBuilder yaml = new StringBuilder("""
                apiVersion: v3.1.0
                kind: DataContract
                id: test
                status: active
                version: %s
                schema:
                  - name: %s
                    customProperties: [%s]
                    properties:
                """.formatted(
                        version,
                        name,
                        datasetSettings.stream()
                                .map(setting -> "{property: " + setting.replaceFirst(": ", ", value: ") + "}")
                                .collect(Collectors.joining(", "))));
        for (String column : columns) {
            yaml.append("      - {").append(column).append("}\n");
        }
        versions.add(ContractReader.read("test.yaml", yaml.toString())
                .orThrow()
                .datasets()
                .get(0));
        return this;
    }

    protected void declare(Dataset dataset) {
        versions.add(dataset);
    }

    /** A contract that blocks no batch on its rows. */
    public TestBronze lenient(String... columns) {
        return contract("1.0.0", List.of("maxRejectedPercent: 100"), columns);
    }

    /** Under its newest contract. */
    public Dataset dataset() {
        return last(versionsOf(name));
    }

    public BronzeBatch land(String... files) {
        return append(landed(List.of(files).stream()
                .map(text -> text.getBytes(StandardCharsets.UTF_8))
                .toList()));
    }

    public BronzeTables.Landed landed(List<byte[]> files) {
        return landed(".csv", files);
    }

    public BronzeTables.Landed landed(String extension, List<byte[]> files) {
        long id = ++lastBatch;
        List<BronzeTables.Original> originals = new ArrayList<>();
        for (byte[] bytes : files) {
            String file = "file" + (originals.size() + 1) + extension;
            try {
                originals.add(new BronzeTables.Original(file, Files.write(folder.resolve(id + file), bytes)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new BronzeTables.Landed(
                id, "key-" + id, Instant.parse("2026-08-20T10:00:00Z").plusSeconds(id - 1), originals);
    }

    /** A file of prepared lines, as a source of changes lands it. */
    public BronzeBatch landChanges(byte[] lines) {
        BronzeTables.Landed file = landed(".jsonl", List.of(lines));
        return append(new BronzeTables.Landed(
                file.batchId(),
                file.idempotencyKey(),
                file.landedAt(),
                file.files(),
                new Feed(Feed.Kind.CHANGES, "shop", null, List.of(), true)));
    }

    /** Each call has its own locks, as another process would. */
    public BronzeBatch append(BronzeTables.Landed batch) {
        return bronze().append(dataset(), sealing(), batch, new Cancellation());
    }

    /** The table as another program would commit to it. */
    public Table iceberg(TableName table) {
        return catalog.iceberg(table, io);
    }

    public Sealing sealing() {
        return sealingOf(name);
    }

    protected Sealing sealingOf(String dataset) {
        return sealingOf(dataset, List.of());
    }

    /** @param children the way here, since keys may form a cycle */
    private Sealing sealingOf(String dataset, List<String> children) {
        List<String> way = Stream.concat(children.stream(), Stream.of(dataset)).toList();
        return Sealing.of(
                List.of(last(versionsOf(dataset))),
                versionsOf(dataset),
                parent -> Optional.of(parent)
                        .filter(other ->
                                !way.contains(other) && !versionsOf(other).isEmpty())
                        .map(other -> sealingOf(other, way)));
    }

    private List<Dataset> versionsOf(String dataset) {
        return versions.stream().filter(each -> each.name().equals(dataset)).toList();
    }

    private static Dataset last(List<Dataset> datasets) {
        return datasets.get(datasets.size() - 1);
    }

    public BronzeTables bronze() {
        return new BronzeTables(lake, engine, settings.scratch(), keys);
    }

    /** Each row's cells, joined by bars. */
    public List<String> rows(String sql) {
        Map<TableName, PlannedFiles> tables = new TreeMap<>();
        UserSql.parse(settings, sql)
                .tables()
                .forEach(table -> tables.put(table, lake.get(table).files()));
        List<String> rows = new ArrayList<>();
        try (UserSql select = UserSql.bind(settings, new Cancellation(), sql, tables)) {
            select.forEachRow(cells -> rows.add(
                    cells.stream().map(cell -> cell == null ? "NULL" : cell).collect(Collectors.joining("|"))));
        }
        return rows;
    }
}
