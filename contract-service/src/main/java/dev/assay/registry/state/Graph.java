package dev.assay.registry.state;

import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.TableDirectory;
import dev.assay.api.registry.TableEntry;
import dev.assay.api.registry.TableEntry.State;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The registry's tables, their aliases, and who reads which. */
public final class Graph {
    private final Registry registry;
    private final TableDirectory directory;
    private final Map<TableName, List<TableName>> formerNames;
    private final Map<TableName, TableName> moving;
    private final Map<TableName, TableName> tableByName = new HashMap<>();

    private final Map<TableName, TableName> silverOfHistory = new HashMap<>();

    private final Map<TableName, List<StoredModel>> readers = new HashMap<>();
    private final Map<String, List<TableName>> groups = new HashMap<>();
    private final Set<TableName> retired = new HashSet<>();

    Graph(Registry registry) {
        this.registry = registry;
        this.formerNames = registry.renames().formerNames();
        this.moving = registry.renames().moving();
        List<TableEntry> entries = new ArrayList<>();
        registry.datasetNames().forEach(dataset -> addDataset(dataset, entries));
        Map<TableName, Integer> oldest = new HashMap<>();
        registry.models()
                .forEach(model -> oldest.merge(
                        model.table().unversioned(), model.table().major().orElse(-1), Math::min));
        registry.models().forEach(model -> entries.add(entryOf(model, oldest)));
        this.directory = new TableDirectory(List.copyOf(entries));
        for (TableEntry entry : entries) {
            tableByName.put(entry.table(), entry.table());
            if (entry.state() == State.RETIRED) {
                retired.add(entry.table());
            }
            if (entry.alias() != null) {
                tableByName.put(entry.alias(), entry.table());
            }
        }
        registry.models().stream()
                .sorted(Comparator.comparing(StoredModel::table))
                .forEach(this::addModel);
    }

    /** Whether it is a table's own name, and not an alias. */
    public boolean has(TableName table) {
        return table.equals(tableByName.get(table));
    }

    public TableDirectory directory() {
        return directory;
    }

    /** The tables that the names stand for; a name that stands for none is left out. */
    public List<TableName> resolve(Collection<TableName> names) {
        return names.stream()
                .map(tableByName::get)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** A name that stands for no table stands for itself. */
    public TableName tableOf(TableName name) {
        return tableByName.getOrDefault(name, name);
    }

    /** The same, but a name that stands for no table, or for a retired one, is refused. */
    public TableName liveTableOf(TableName name) {
        return findLive(name).orElseGet(() -> directory.resolve(name).table());
    }

    public Optional<TableName> findLive(TableName name) {
        return Optional.ofNullable(tableByName.get(name)).filter(table -> !retired.contains(table));
    }

    /** The models of the publishGroups that these are in. */
    public Set<TableName> groupsOf(Collection<StoredModel> models) {
        return models.stream()
                .flatMap(model -> registry.groupOf(model).stream())
                .distinct()
                .flatMap(group -> groups.getOrDefault(group, List.of()).stream())
                .collect(Collectors.toSet());
    }

    /** A major's silver table for its history, and any other table for itself. */
    public TableName leaderOf(TableName table) {
        return silverOfHistory.getOrDefault(table, table);
    }

    /** The models that select from the table itself, or have a gate that does. */
    public List<StoredModel> readersOf(TableName table) {
        return Collections.unmodifiableList(readers.getOrDefault(table, List.of()));
    }

    /** The models among these tables and all downstream of them, each after those that it reads. */
    public List<StoredModel> downstreamOf(Collection<TableName> tables) {
        Set<TableName> reached = new TreeSet<>();
        tables.forEach(table -> reach(table, reached));
        Set<StoredModel> ordered = new LinkedHashSet<>();
        Set<TableName> visited = new HashSet<>();
        reached.forEach(table -> order(table, reached, visited, ordered));
        return List.copyOf(ordered);
    }

    /** The models downstream of a dataset with personal data. */
    public Set<TableName> readersOfPersonalData() {
        return downstreamOf(registry.majors().stream()
                        .filter(major -> registry.datasetOf(major).isPersonal())
                        .map(major -> major.id().silver())
                        .toList())
                .stream()
                .map(StoredModel::table)
                .collect(Collectors.toSet());
    }

    /** Those who read any of the tables, directly or through models. */
    public List<Consumer> consumersOf(Collection<TableName> tables) {
        Set<TableName> reached = new HashSet<>();
        tables.forEach(table -> reach(table, reached));
        return directConsumersOf(reached);
    }

    public List<Consumer> directConsumersOf(Collection<TableName> tables) {
        return registry.consumers().stream()
                .filter(consumer -> readsAny(consumer.reads(), tables))
                .sorted(Comparator.comparing(Consumer::name))
                .toList();
    }

    /** The consumers of the major who have yet to acknowledge the topic. */
    public List<Consumer> unacknowledged(Major major, String topic) {
        return consumersOf(List.of(major.id().silver())).stream()
                .filter(consumer ->
                        !registry.acknowledgements().contains(new Acknowledgement(major.id(), consumer.name(), topic)))
                .toList();
    }

    /** Whoever reads a major's history depends on that major. */
    private boolean readsAny(List<TableName> names, Collection<TableName> tables) {
        return resolve(names).stream().anyMatch(read -> tables.contains(read) || tables.contains(leaderOf(read)));
    }

    private void reach(TableName table, Set<TableName> reached) {
        if (reached.add(table)) {
            readersOf(table).forEach(model -> reach(model.table(), reached));
        }
    }

    private void order(TableName table, Set<TableName> wanted, Set<TableName> visited, Set<StoredModel> ordered) {
        if (wanted.contains(table) && visited.add(table)) {
            registry.model(table).ifPresent(model -> {
                resolve(model.dependencies()).forEach(input -> order(input, wanted, visited, ordered));
                ordered.add(model);
            });
        }
    }

    private void addModel(StoredModel model) {
        resolve(model.dependencies()).stream()
                .flatMap(read -> Stream.of(read, leaderOf(read)))
                .distinct()
                .forEach(read ->
                        readers.computeIfAbsent(read, any -> new ArrayList<>()).add(model));
        registry.groupOf(model)
                .ifPresent(group ->
                        groups.computeIfAbsent(group, any -> new ArrayList<>()).add(model.table()));
    }

    private void addDataset(String dataset, List<TableEntry> entries) {
        TableName bronze = TableName.bronze(dataset);
        entries.add(new TableEntry(
                bronze,
                null,
                null,
                null,
                State.LIVE,
                false,
                formerNames.getOrDefault(bronze, List.of()),
                moving.get(bronze)));
        boolean aliasFree = true;
        for (Major major : registry.majorsOf(dataset)) {
            boolean aliased = aliasFree && major.isFed();
            aliasFree &= !aliased;
            int number = major.id().major();
            List<TableName> tables = new ArrayList<>(
                    List.of(major.id().silver(), TableName.versioned(Layer.QUARANTINE, dataset, number)));
            if (registry.datasetOf(major).table().history()) {
                tables.add(TableName.history(dataset, number));
                silverOfHistory.put(
                        TableName.history(dataset, number), major.id().silver());
            }
            tables.forEach(table -> entries.add(new TableEntry(
                    table,
                    aliased ? table.unversioned() : null,
                    major.contractId(),
                    major.version().toString(),
                    major.state(),
                    false,
                    formerNames.getOrDefault(table, List.of()),
                    moving.get(table))));
        }
    }

    /** {@code gold.x} is the model of that name, else the oldest {@code gold.x_vN}. */
    private TableEntry entryOf(StoredModel model, Map<TableName, Integer> oldestMajors) {
        TableName table = model.table();
        TableName plain = table.unversioned();
        boolean oldest = oldestMajors.getOrDefault(plain, -1) == table.major().orElse(-1);
        StoredModel.OwnContract own = model.contract();
        return new TableEntry(
                table,
                oldest && !plain.equals(table) ? plain : null,
                own == null ? null : own.id(),
                own == null ? null : own.version().toString(),
                State.LIVE,
                registry.isView(model),
                formerNames.getOrDefault(table, List.of()),
                moving.get(table));
    }
}
