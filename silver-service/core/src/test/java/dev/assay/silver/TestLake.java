package dev.assay.silver;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.Identifiers;
import dev.assay.api.registry.Model;
import dev.assay.api.runs.BuildOrder;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Cancellation;
import dev.assay.core.Folders;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineRouter;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.ingest.bronze.BronzeTables;
import dev.assay.ingest.erasure.BronzeErasure;
import dev.assay.models.ModelTables;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Real Iceberg tables in a folder, with a dataset named t. */
public final class TestLake {
    public final FaultyCatalog catalog;
    public final MemoryLedger ledger = new MemoryLedger();
    public final MemoryKeys keys = new MemoryKeys();
    public final EngineSettings settings;
    public final Lake lake;
    public Engine engine;
    public LiveMajor major;

    private final Map<String, LiveMajor> majors = new TreeMap<>();
    private final List<LiveMajor> versions = new ArrayList<>();
    private String dataset = "t";
    private final Path folder;
    private long lastBatch;
    private long revision;

    public TestLake(Path folder) {
        this(folder, new FolderStorage(folder.resolve("it's a=lake")));
    }

    public TestLake(Path folder, Storage storage) {
        this.catalog = new FaultyCatalog(storage.io());
        this.folder = Folders.create(folder);
        this.settings = new EngineSettings(Folders.create(folder.resolve("scratch")), "1GB")
                .with(keys)
                .with(storage);
        this.lake = new Lake(catalog, storage);
        this.engine = new DuckDbEngine(settings);
    }

    /** Settings are written as "name: value", columns as the inside of a YAML flow mapping. */
    public TestLake contract(String version, List<String> datasetSettings, String... columns) {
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
                        dataset,
                        datasetSettings.stream()
                                .map(setting -> "{property: " + setting.replaceFirst(": ", ", value: ") + "}")
                                .collect(Collectors.joining(", "))));
        for (String column : columns) {
            yaml.append("      - {").append(column).append("}\n");
        }
        Contract contract = ContractReader.read("test.yaml", yaml.toString()).orThrow();
        major = new LiveMajor(contract.datasets().get(0), contract.version(), ++revision);
        majors.put(dataset, major);
        versions.add(major);
        return this;
    }

    public TestLake on(EngineRouter router) {
        engine = new DuckDbEngine(settings, router);
        return this;
    }

    /** From here on the other methods are about this dataset. */
    public TestLake dataset(String name) {
        dataset = name;
        major = majors.get(name);
        return this;
    }

    /** A contract that blocks no batch on its rows. */
    public TestLake lenient(String... columns) {
        return contract("1.0.0", List.of("maxRejectedPercent: 100"), columns);
    }

    public Verdict load(String... files) {
        return promote(land(files));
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
            String name = "file" + (originals.size() + 1) + extension;
            try {
                originals.add(new BronzeTables.Original(name, Files.write(folder.resolve(id + name), bytes)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new BronzeTables.Landed(
                id, "key-" + id, Instant.parse("2026-08-20T10:00:00Z").plusSeconds(id - 1), originals);
    }

    /** Each call has its own locks, as another process would. */
    public BronzeBatch append(BronzeTables.Landed batch) {
        return bronze().append(major.dataset(), sealing(), batch, new Cancellation());
    }

    public Sealing sealing() {
        return sealingOf(dataset);
    }

    private Sealing sealingOf(String name) {
        return Sealing.of(
                List.of(majors.get(name).dataset()),
                versions.stream()
                        .map(LiveMajor::dataset)
                        .filter(each -> each.name().equals(name))
                        .toList(),
                parent -> Optional.of(parent).filter(majors::containsKey).map(this::sealingOf));
    }

    /** Erases a customer from every dataset, in the order of the workflow's steps. */
    public Erased erase(String id) {
        List<BronzeErasure> tables = personalTables(id);
        Identifiers known = BronzeErasure.identify(Identifiers.of("customer", "salt of " + id, List.of(id)), tables);
        List<LiveMajor> cleared = new ArrayList<>();
        for (BronzeErasure table : tables) {
            LiveMajor own = majors.get(table.sealing().dataset());
            BronzeErasure.Found found = table.find(known);
            if (!found.batches().isEmpty() || table.mayHaveLost(known)) {
                table.wipe(known, found, batchId -> Quarantines.held(lake, engine, List.of(own), batchId));
                cleared.add(own);
            }
        }
        keys.erase("customer", id);
        List<Tidied> removed = new ArrayList<>();
        List<Rebuilt> rebuilt = cleared.stream()
                .flatMap(own -> silver().erase(own, Order.plain("erase"), removed::add).stream())
                .toList();
        return new Erased(known, rebuilt, removed);
    }

    public List<String> export(String id) {
        List<BronzeErasure> tables = personalTables(id);
        Identifiers known = BronzeErasure.identify(Identifiers.of("customer", "salt", List.of(id)), tables);
        return tables.stream().flatMap(table -> table.export(known).stream()).toList();
    }

    private List<BronzeErasure> personalTables(String id) {
        List<Sealing> personal = majors.keySet().stream()
                .map(this::sealingOf)
                .filter(Sealing::personal)
                .toList();
        personal.forEach(sealing -> bronze().prepare(sealing, new Cancellation()));
        return personal.stream()
                .map(sealing ->
                        new BronzeErasure(lake, engine, keys, sealing, keys.keysOf("customer", id), new Cancellation()))
                .toList();
    }

    public record Erased(Identifiers known, List<Rebuilt> rebuilt, List<Tidied> removed) {}

    public BronzeTables bronze() {
        return new BronzeTables(lake, engine, settings.scratch(), keys);
    }

    public Verdict promote(BronzeBatch batch) {
        return silver().promote(major, batch, Order.plain("run-" + batch.batchId()));
    }

    public SilverTables silver() {
        return new SilverTables(lake, engine, ledger, new Relatives() {
            @Override
            public List<LiveMajor> liveMajorsOf(String name) {
                return Stream.ofNullable(majors.get(name)).toList();
            }

            @Override
            public List<String> descendantsOf(String name) {
                return majors.keySet().stream()
                        .filter(child -> majors.get(child).dataset().enforcedKeys().stream()
                                .anyMatch(key -> key.parent().equals(name)))
                        .toList();
            }

            @Override
            public List<LiveMajor> versionsOf(LiveMajor of) {
                return versions.stream()
                        .filter(other -> other.silver().equals(of.silver()))
                        .toList();
            }

            @Override
            public TableName resolve(TableName name) {
                return name;
            }
        });
    }

    public ModelOutcome build(String table, String sql) {
        return build(new Model(TableName.parse(table), "model.sql", sql, inputsOf(sql)));
    }

    public ModelOutcome build(Model model) {
        return new ModelTables(lake, engine).build(BuildOrder.of(model.table(), null), () -> model, new Cancellation());
    }

    /** A model with a contract of its own: settings as in YAML, and columns as in "id: long, day: date". */
    public Model model(String table, String sql, String config, String columns) {
        String contract =
                """
                dataContractSpecification: 1.1.0
                id: model
                info: {title: model, version: 1.0.0}
                models: {m: {config: {%s}, fields: {%s}}}
                """.formatted(config, columns.replaceAll("(?<!type|precision|scale|unique): (\\w+)", ": {type: $1}"));
        return new Model(
                TableName.parse(table),
                "model.sql",
                sql,
                inputsOf(sql),
                List.of(),
                new Model.OwnContract("model", "1.0.0", "model.yaml", contract, List.of()));
    }

    private List<Model.Input> inputsOf(String sql) {
        return UserSql.parse(settings, sql).tables().stream()
                .map(name -> new Model.Input(name, name))
                .toList();
    }

    /** Each row's cells, joined by bars. */
    public List<String> rows(String sql) {
        Map<TableName, PlannedFiles> tables = new TreeMap<>();
        UserSql.parse(settings, sql)
                .tables()
                .forEach(name -> tables.put(name, lake.get(name).files()));
        List<String> rows = new ArrayList<>();
        try (UserSql select = UserSql.bind(settings, new Cancellation(), sql, tables)) {
            select.forEachRow(cells -> rows.add(
                    cells.stream().map(cell -> cell == null ? "NULL" : cell).collect(Collectors.joining("|"))));
        }
        return rows;
    }
}
