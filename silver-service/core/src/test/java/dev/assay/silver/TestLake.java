package dev.assay.silver;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.Identifiers;
import dev.assay.api.registry.Model;
import dev.assay.api.runs.BuildOrder;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Version;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.EngineRouter;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.ingest.bronze.TestBronze;
import dev.assay.ingest.erasure.BronzeErasure;
import dev.assay.models.ModelTables;
import dev.assay.sealing.Sealing;
import dev.assay.storage.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The same lake with silver and models: it promotes what it lands. */
public final class TestLake extends TestBronze {
    public final MemoryLedger ledger = new MemoryLedger();
    public LiveMajor major;

    private final Map<String, LiveMajor> majors = new TreeMap<>();
    private final List<LiveMajor> versions = new ArrayList<>();
    private long revision;

    public TestLake(Path folder) {
        super(folder);
    }

    public TestLake(Path folder, Storage storage) {
        super(folder, storage);
    }

    @Override
    public TestLake contract(String version, List<String> datasetSettings, String... columns) {
        super.contract(version, datasetSettings, columns);
        return published(version);
    }

    public TestLake contract(Dataset draft) {
        declare(draft);
        return published("1.0.0");
    }

    private TestLake published(String version) {
        major = new LiveMajor(dataset(), Version.parse(version), ++revision);
        majors.put(dataset().name(), major);
        versions.add(major);
        return this;
    }

    @Override
    public TestLake lenient(String... columns) {
        super.lenient(columns);
        return this;
    }

    /** From here on the other methods are about this dataset. */
    public TestLake dataset(String other) {
        name = other;
        major = majors.get(other);
        return this;
    }

    public TestLake on(EngineRouter router) {
        engine = new DuckDbEngine(settings, router);
        return this;
    }

    public Verdict load(String... files) {
        return promote(land(files));
    }

    /** Erases a customer from every dataset, in the order of the workflow's steps. */
    public Erased erase(String id) {
        return erase(id, () -> {});
    }

    /** @param midway runs when bronze is done and silver is not */
    public Erased erase(String id, Runnable midway) {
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
        midway.run();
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
}
