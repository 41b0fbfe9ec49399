package dev.assay.registry.state;

import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.sources.Source;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.model.Version;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.Suggestions;
import dev.assay.core.TableName;
import dev.assay.models.ModelContract;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** All that the registry holds, at one moment. It is small enough to reason about in memory. */
public final class Registry {
    public static final Registry EMPTY =
            new Registry(List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), Renames.NONE);

    private static final Derived<Graph> GRAPH = new Derived<>(Graph::new);
    private static final Derived<Map<TableName, StoredModel>> MODELS = new Derived<>(
            registry -> registry.models.stream().collect(Collectors.toMap(StoredModel::table, model -> model)));
    private static final Derived<Map<String, List<StoredContract>>> VERSIONS = new Derived<>(
            registry -> grouped(registry.contracts, StoredContract::id, Comparator.comparing(StoredContract::version)));
    private static final Derived<Map<String, List<Major>>> MAJORS = new Derived<>(registry -> grouped(
            registry.majors,
            major -> major.id().dataset(),
            Comparator.comparing(major -> major.id().major())));
    private static final Derived<Map<TableName, List<AppliedSql>>> SQL = new Derived<>(
            registry -> grouped(registry.appliedSql, AppliedSql::model, Comparator.comparing(AppliedSql::revision)));

    final Map<Derived<?>, Derived.Slot<?>> derived = new ConcurrentHashMap<>();
    private final List<StoredContract> contracts;
    private final List<Major> majors;
    private final List<StoredModel> models;
    private final List<Consumer> consumers;
    private final List<Source> sources;
    private final List<Acknowledgement> acknowledgements;
    private final List<AppliedSql> appliedSql;
    private final Renames renames;

    public Registry(
            List<StoredContract> contracts,
            List<Major> majors,
            List<StoredModel> models,
            List<Consumer> consumers,
            List<Source> sources,
            List<Acknowledgement> acknowledgements,
            List<AppliedSql> appliedSql,
            Renames renames) {
        this.contracts = contracts;
        this.majors = majors;
        this.models = models;
        this.consumers = consumers;
        this.sources = sources;
        this.acknowledgements = acknowledgements;
        this.appliedSql = appliedSql;
        this.renames = renames;
    }

    public List<StoredContract> contracts() {
        return contracts;
    }

    public List<Major> majors() {
        return majors;
    }

    public List<StoredModel> models() {
        return models;
    }

    public List<Consumer> consumers() {
        return consumers;
    }

    public List<Source> sources() {
        return sources;
    }

    public List<Acknowledgement> acknowledgements() {
        return acknowledgements;
    }

    public List<AppliedSql> appliedSql() {
        return appliedSql;
    }

    public Renames renames() {
        return renames;
    }

    public Graph graph() {
        return GRAPH.of(this);
    }

    /** In whatever order. */
    public boolean holdsTheSameAs(Registry other) {
        return equals(other) || contents().equals(other.contents());
    }

    private List<Object> contents() {
        return List.of(
                Set.copyOf(contracts),
                Set.copyOf(majors),
                Set.copyOf(models),
                Set.copyOf(consumers),
                Set.copyOf(sources),
                Set.copyOf(acknowledgements),
                Set.copyOf(appliedSql),
                renames);
    }

    private static <K, T> Map<K, List<T>> grouped(List<T> items, Function<T, K> key, Comparator<T> order) {
        return items.stream().sorted(order).collect(Collectors.groupingBy(key, Collectors.toUnmodifiableList()));
    }

    /** Oldest first. */
    public List<StoredContract> versionsOf(String contractId) {
        return VERSIONS.of(this).getOrDefault(contractId, List.of());
    }

    public Optional<StoredContract> version(String contractId, Version version) {
        return versionsOf(contractId).stream()
                .filter(contract -> contract.version().equals(version))
                .findFirst();
    }

    public StoredContract contractOf(Major major) {
        return version(major.contractId(), major.version()).orElseThrow();
    }

    public Optional<StoredContract> contractOf(StoredModel model) {
        return Optional.ofNullable(model.contract()).flatMap(own -> version(own.id(), own.version()));
    }

    public Dataset datasetOf(Major major) {
        return contractOf(major).contract().dataset(major.id().dataset()).orElseThrow();
    }

    /** As it is in force, with its overlay. */
    public Optional<Dataset> datasetOf(StoredModel model) {
        return ModelContract.overlaid(declaredBy(model), model.table(), model.overlay());
    }

    /** What its own contract says. */
    public Optional<Dataset> declaredBy(StoredModel model) {
        return contractOf(model).flatMap(own -> ModelContract.datasetOf(own.contract(), model.table()));
    }

    public TableSettings settingsOf(StoredModel model) {
        return datasetOf(model).map(Dataset::table).orElse(TableSettings.DEFAULTS);
    }

    public Optional<String> groupOf(StoredModel model) {
        return datasetOf(model).map(dataset -> dataset.table().publishGroup());
    }

    public boolean isView(StoredModel model) {
        return datasetOf(model).filter(ModelContract::isView).isPresent();
    }

    public Optional<StoredContract> inReview(Major major) {
        return versionsOf(major.contractId()).stream()
                .filter(contract -> contract.is(ContractVersion.State.IN_REVIEW)
                        && contract.version().major() == major.id().major())
                .findFirst();
    }

    public List<String> datasetNames() {
        return majors.stream()
                .map(major -> major.id().dataset())
                .distinct()
                .sorted()
                .toList();
    }

    /** Oldest first; empty for a dataset that the registry does not know. */
    public List<Major> majorsOf(String dataset) {
        return MAJORS.of(this).getOrDefault(dataset, List.of());
    }

    public List<Major> majorsOfContract(String contractId) {
        return majors.stream()
                .filter(major -> major.contractId().equals(contractId))
                .toList();
    }

    public List<Major> requireDataset(String dataset) {
        List<Major> found = majorsOf(dataset);
        if (found.isEmpty()) {
            renamedDataset(dataset).ifPresent(message -> {
                throw new AssayException(ErrorCode.RENAMED, message);
            });
            List<String> known = datasetNames();
            throw new AssayException(
                    ErrorCode.UNKNOWN_DATASET,
                    "There is no dataset " + dataset + "." + Suggestions.didYouMean(dataset, known)
                            + " A dataset comes from a contract, through `assay apply DIR`; `assay contract list` shows them.");
        }
        return found;
    }

    /** Says what the dataset is called now, if it was renamed and no other has taken its name. */
    public Optional<String> renamedDataset(String name) {
        return renames.formerNames().entrySet().stream()
                .filter(table -> table.getKey().layer() == Layer.BRONZE
                        && majorsOf(name).isEmpty()
                        && !majorsOf(table.getKey().name()).isEmpty())
                .filter(table -> table.getValue().stream().map(TableName::name).anyMatch(name::equals))
                .map(table -> "The dataset " + name + " was renamed to "
                        + table.getKey().name() + ". Use that name.")
                .findFirst();
    }

    public Optional<Major> major(DatasetMajor id) {
        return majorsOf(id.dataset()).stream()
                .filter(major -> major.id().equals(id))
                .findFirst();
    }

    public Major requireMajor(DatasetMajor id) {
        requireDataset(id.dataset());
        return major(id)
                .orElseThrow(() -> new AssayException(
                        ErrorCode.UNKNOWN_DATASET,
                        id.dataset() + " has no major " + id.major() + ". `assay contract list` shows its majors."));
    }

    public Optional<StoredModel> model(TableName table) {
        return Optional.ofNullable(MODELS.of(this).get(table));
    }

    /** Oldest first. */
    public List<AppliedSql> sqlOf(TableName model) {
        return SQL.of(this).getOrDefault(model, List.of());
    }

    public Optional<Consumer> consumer(String name) {
        return consumers.stream()
                .filter(consumer -> consumer.name().equals(name))
                .findFirst();
    }

    public Optional<Source> source(String name) {
        return sources.stream().filter(source -> source.name().equals(name)).findFirst();
    }

    public Source requireSource(String name) {
        return source(name)
                .orElseThrow(() -> new AssayException(
                        ErrorCode.NOT_FOUND,
                        "There is no source " + name + "."
                                + Suggestions.didYouMean(
                                        name, sources.stream().map(Source::name).toList())
                                + " `assay source list` shows them."));
    }

    public List<Major> majorsFedBy(Source source) {
        return source.datasets().stream()
                .flatMap(dataset -> majorsOf(dataset).stream())
                .filter(major -> major.isFed()
                        && (source.major() == null
                                || source.major() == major.id().major()))
                .toList();
    }

    public List<Dataset> datasetsFedBy(Source source) {
        return majorsFedBy(source).stream().map(this::datasetOf).toList();
    }
}
