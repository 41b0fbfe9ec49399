package dev.assay.registry.freshness;

import dev.assay.api.freshness.Sla;
import dev.assay.api.registry.Model;
import dev.assay.api.registry.TableEntry;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.MaxAge;
import dev.assay.core.TableName;
import dev.assay.registry.state.Derived;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.ModelDefinitions;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredContract;
import dev.assay.registry.state.StoredModel;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the registry's contracts promise of each table's freshness. */
public final class Slas {
    private static final Derived<Map<TableName, Sla>> ALL = new Derived<>(Slas::derive);

    private final Registry registry;
    private final Graph graph;
    private final Map<TableName, Sla> byTable = new TreeMap<>();

    private Slas(Registry registry) {
        this.registry = registry;
        this.graph = registry.graph();
    }

    /** In the order of the tables. */
    public static Map<TableName, Sla> of(Registry registry) {
        return ALL.of(registry);
    }

    private static Map<TableName, Sla> derive(Registry registry) {
        Slas slas = new Slas(registry);
        registry.majors().stream().filter(Major::isFed).forEach(slas::addMajor);
        registry.models().stream().filter(model -> !registry.isView(model)).forEach(slas::addModel);
        slas.graph.downstreamOf(List.copyOf(slas.byTable.keySet())).forEach(slas::addHeir);
        return Collections.unmodifiableMap(slas.byTable);
    }

    private void addMajor(Major major) {
        StoredContract contract = registry.contractOf(major);
        List<Sla.Promise> promises = promises(contract.contract(), registry.datasetOf(major));
        if (promises.isEmpty()) {
            return;
        }
        Instant since = promisedAt(contract);
        put(major.id().silver(), promises, since, null);
        graph.directory()
                .find(TableName.history(major.id().dataset(), major.id().major()))
                .ifPresent(history -> put(history.table(), promises, since, null));

        // What silver promises of its rows, bronze must meet with its arrivals.
        TableName bronze = TableName.bronze(major.id().dataset());
        Optional<Sla> ofOtherMajors = Optional.ofNullable(byTable.get(bronze));
        put(
                bronze,
                Stream.concat(
                                ofOtherMajors.stream().flatMap(sla -> sla.promises().stream()),
                                promises.stream().map(each -> new Sla.Promise(each.maxAge(), null, each.expectedBy())))
                        .distinct()
                        .toList(),
                ofOtherMajors.map(Sla::promisedAt).filter(since::isAfter).orElse(since),
                null);
    }

    private void addModel(StoredModel model) {
        Optional.ofNullable(model.contract())
                .flatMap(own -> registry.version(own.id(), own.version()))
                .ifPresent(stored -> {
                    List<Dataset> datasets = stored.contract().datasets();
                    List<Sla.Promise> promises = datasets.stream()
                            .filter(dataset -> datasets.size() == 1
                                    || dataset.name().equals(model.table().stem()))
                            .flatMap(dataset -> promises(stored.contract(), dataset).stream())
                            .toList();
                    if (!promises.isEmpty()) {
                        put(model.table(), promises, promisedAt(stored), storedInputs(model));
                    }
                });
    }

    /** A model is no fresher than its inputs, whether or not it promises anything itself. */
    private void addHeir(StoredModel model) {
        if (!byTable.containsKey(model.table()) && !registry.isView(model)) {
            List<TableName> inputs = storedInputs(model);
            inputs.stream()
                    .flatMap(input -> Stream.ofNullable(byTable.get(input)))
                    .map(Sla::promisedAt)
                    .min(Comparator.naturalOrder())
                    .ifPresent(since -> put(model.table(), List.of(), since, inputs));
        }
    }

    private List<TableName> storedInputs(StoredModel model) {
        return graph.resolve(ModelDefinitions.of(registry, model, graph::tableOf).inputs().stream()
                .map(Model.Input::table)
                .toList());
    }

    private void put(TableName table, List<Sla.Promise> promises, Instant since, @Nullable List<TableName> inputs) {
        TableName alias = graph.directory().find(table).map(TableEntry::alias).orElse(null);
        byTable.put(table, new Sla(table, alias, promises, since, inputs, null));
    }

    private static List<Sla.Promise> promises(Contract contract, Dataset dataset) {
        return Stream.concat(
                        contract.serviceLevels().stream()
                                .flatMap(level -> MaxAge.of(level, contract.datasets()).stream())
                                .filter(age -> age.dataset().equals(dataset.name()))
                                .map(age -> new Sla.Promise(age.limit().toString(), age.column(), null)),
                        Stream.ofNullable(dataset.load().expectedBy()).map(line -> new Sla.Promise(null, null, line)))
                .toList();
    }

    /** Of the major's first version, so that a patch does not put off the first deadline. */
    private Instant promisedAt(StoredContract contract) {
        return registry.versionsOf(contract.id()).stream()
                .filter(other -> other.version().major() == contract.version().major())
                .findFirst()
                .orElse(contract)
                .stored()
                .publishedAt();
    }
}
