package dev.assay.kit.registry;

import dev.assay.api.freshness.Sla;
import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.registry.Model;
import dev.assay.api.registry.TableDirectory;
import dev.assay.api.runs.Rollout;
import dev.assay.api.serving.ServedName;
import dev.assay.client.ApiClient;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.contracts.model.RenamedDatasets;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Stream;

/** What the other services ask contract-service. A dataset's entry is never kept, so a run sees the registry as it is now. */
@Singleton
public class RegistryClient {
    private final ApiClient services;
    private final PerRevision<TableDirectory> directory;
    private final PerRevision<List<Sla>> promises;
    private final PerRevision<List<ServedName>> served;
    private final PerRevision<Map<TableName, Contract>> modelContracts;
    private final ConcurrentMap<String, Parsed> parsed = new ConcurrentHashMap<>();

    private final ConcurrentMap<String, History> histories = new ConcurrentHashMap<>();

    private record Parsed(long revision, Dataset dataset) {}

    /** @param revisions of the majors, one of which changes with every version */
    private record History(List<Long> revisions, List<Dataset> versions) {}

    RegistryClient(ApiClient services) {
        this.services = services;
        this.directory = new PerRevision<>(services.registry()::revision, services.registry()::directory);
        this.promises = new PerRevision<>(
                services.registry()::revision,
                () -> services.tables().slas(List.of()).stream()
                        .map(sla -> sla.withShare(null))
                        .toList());
        this.served = new PerRevision<>(
                services.registry()::revision,
                () -> List.copyOf(services.registry().served()));
        this.modelContracts = new PerRevision<>(services.registry()::revision, () -> {
            Map<TableName, Contract> read = new HashMap<>();
            for (Model model : services.registry().models()) {
                Model.OwnContract own = model.contract();
                if (own != null) {
                    read.put(model.table(), ContractReader.readStored(own.file(), own.source()));
                }
            }
            return Map.copyOf(read);
        });
    }

    public DatasetEntry dataset(String name) {
        return services.registry().dataset(name);
    }

    /** Of the models that have one. */
    public Map<TableName, Contract> modelContracts() {
        return modelContracts.get();
    }

    /** The name itself, unless exactly one dataset has left it and none has taken it since. */
    public String nameNow(String name) {
        try {
            return dataset(name).name();
        } catch (AssayException e) {
            if (e.code() == ErrorCode.UNKNOWN_DATASET) {
                return name;
            }
            if (e.code() != ErrorCode.RENAMED) {
                throw e;
            }
        }
        List<String> heirs = directory().entries().stream()
                .filter(entry -> entry.formerNames().contains(TableName.bronze(name)))
                .map(entry -> entry.table().name())
                .toList();
        return heirs.size() == 1 ? heirs.get(0) : name;
    }

    /** The dataset as the major's current version declares it. */
    public Dataset declared(DatasetEntry entry, DatasetEntry.Major major) {
        String key = entry.name() + "@" + major.major();
        Parsed known = parsed.get(key);
        if (known == null || known.revision() != major.revision()) {
            ContractVersion version = services.registry().version(entry.contract(), major.version());
            if (version.revision() != major.revision()) {
                throw new AssayException(ErrorCode.INTERRUPTED, "The draft of " + key + " was replaced just now.");
            }
            Dataset dataset = read(version).dataset(entry.name()).orElseThrow();
            known = new Parsed(major.revision(), dataset);
            parsed.put(key, known);
        }
        return known.dataset();
    }

    /** With the names that its datasets and their parents have now. */
    public static Contract read(ContractVersion version) {
        return new RenamedDatasets(version.renamed()).in(ContractReader.readStored(version.file(), version.source()));
    }

    /** Oldest first. */
    public List<ContractVersion> versions(String contractId) {
        return services.registry().versions(contractId);
    }

    /** Whether any of these majors, or of all live ones, takes each batch for the whole table. */
    public boolean isSnapshot(DatasetEntry entry, List<Integer> majors) {
        return entry.liveMajorsAmong(majors).stream()
                .anyMatch(major -> declared(entry, major).load().mode() == LoadSettings.Mode.SNAPSHOT);
    }

    /** A file is read once, with the settings of the newest major that it is for. */
    public Dataset newestContract(DatasetEntry entry, List<Integer> wanted) {
        List<DatasetEntry.Major> majors = entry.liveMajorsAmong(wanted);
        return declared(entry, majors.get(majors.size() - 1));
    }

    public List<DatasetEntry> datasets() {
        return services.registry().datasets();
    }

    /** Oldest first, and the retired ones too: bronze still has their rows. */
    public List<Dataset> everyMajor(DatasetEntry entry) {
        return entry.majors().stream().map(major -> declared(entry, major)).toList();
    }

    /** The dataset under each version that has been in force, oldest first. */
    public List<Dataset> everyVersion(DatasetEntry entry) {
        List<Long> revisions =
                entry.majors().stream().map(DatasetEntry.Major::revision).toList();
        History known = histories.get(entry.name());
        if (known == null || !known.revisions().equals(revisions)) {
            known = new History(
                    revisions,
                    versions(entry.contract()).stream()
                            .filter(version -> version.state() != ContractVersion.State.IN_REVIEW)
                            .flatMap(version -> read(version).dataset(entry.name()).stream())
                            .toList());
            histories.put(entry.name(), known);
        }
        return known.versions();
    }

    /** All that is made from the table. */
    public List<TableName> downstreamOf(TableName table) {
        return services.lineage().around(table.toString(), LineageGraph.Direction.DOWNSTREAM, false).nodes().stream()
                .flatMap(node -> Stream.ofNullable(node.table()))
                .filter(other -> !other.equals(table))
                .sorted()
                .toList();
    }

    public Model model(TableName table) {
        return services.registry().model(table);
    }

    public List<Rollout> rollouts() {
        return services.registry().rollouts();
    }

    public TableDirectory directory() {
        return directory.get();
    }

    /** Of every table, without its share of time in SLA, which changes all the while. */
    public List<Sla> promises() {
        return promises.get();
    }

    public List<ServedName> served() {
        return served.get();
    }

    /** Guards a purge: whoever starts the workflow, and however late it runs, it deletes nothing that is in use. */
    public void requireRemoved(TableName table) {
        if (directory().entries().stream().anyMatch(entry -> entry.storedAs().contains(table))) {
            throw new AssayException(
                    ErrorCode.IN_USE, table + " is in the registry, so it was not purged. Use `assay remove`.");
        }
    }
}
