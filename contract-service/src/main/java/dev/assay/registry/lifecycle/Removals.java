package dev.assay.registry.lifecycle;

import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.sources.Source;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.models.ModelHistory;
import dev.assay.registry.state.DatasetMarks;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Families;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.ModelHistories;
import dev.assay.registry.state.StoredContract;
import dev.assay.registry.state.StoredModel;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Takes things out of the registry, unless something depends on them. Their data stays, unless it is purged. */
public record Removals(Edit edit) {

    /** Its contract's versions stay with its data, so what is applied later still goes through the gate. */
    public Effect dataset(String name, boolean purge) {
        List<StoredContract> versions = edit.registry().contracts().stream()
                .filter(stored -> stored.contract().dataset(name).isPresent())
                .toList();
        if (!purge || versions.isEmpty()) {
            edit.registry().requireDataset(name);
        }
        List<TableName> tables = Stream.concat(
                        Stream.of(TableName.bronze(name)),
                        versions.stream()
                                .flatMap(stored -> tablesOf(
                                        new DatasetMajor(name, stored.version().major()))))
                .distinct()
                .toList();
        requireUnread(name, tables);
        requireUnfed(source -> source.datasets().contains(name));
        List<String> children = new Families(edit.registry())
                .childrenOf(name).stream().filter(child -> !child.equals(name)).toList();
        if (!children.isEmpty()) {
            throw new AssayException(
                    ErrorCode.IN_USE,
                    "A foreign key of " + String.join(", ", children) + " refers to " + name + ". Remove that first.");
        }
        requireReachable(name, purge, edit.registry().majorsOf(name).stream());
        edit.removeMajors(major -> major.id().dataset().equals(name));
        edit.removeAcknowledgements(given -> given.major().dataset().equals(name));
        if (purge) {
            versions.stream()
                    .map(StoredContract::id)
                    .filter(id -> edit.registry().versionsOf(id).stream()
                            .allMatch(stored -> stored.contract().datasets().stream()
                                    .allMatch(each -> each.name().equals(name))))
                    .forEach(this::dropUnusedContract);
        }
        return removed(name, tables, purge);
    }

    /** A major that is only a draft promised nothing, and its tables can be made again from bronze. */
    Effect draftMajor(Major draft) {
        List<TableName> tables = major(draft);
        edit.log(draft.id(), "withdrawn", draft.version() + ", a draft");
        return Effect.purging("The draft " + draft.contractId() + " " + draft.version() + " is withdrawn.", tables);
    }

    /** Takes out this major of each of its contract's datasets, with its versions, and gives the tables to purge. */
    List<TableName> major(Major gone) {
        int number = gone.id().major();
        List<Major> majors = edit.registry().majorsOfContract(gone.contractId()).stream()
                .filter(major -> major.id().major() == number)
                .toList();
        List<TableName> tables =
                majors.stream().flatMap(major -> tablesOf(major.id())).toList();
        requireUnread(gone.id().toString(), tables);
        requireUnfed(source -> Objects.equals(source.major(), number)
                && majors.stream().anyMatch(major -> major.id().dataset().equals(source.dataset())));
        edit.removeMajors(majors::contains);
        edit.removeContracts(stored ->
                stored.id().equals(gone.contractId()) && stored.version().major() == number);
        return tables;
    }

    private static Stream<TableName> tablesOf(DatasetMajor major) {
        return Stream.of(major.silver(), TableName.versioned(Layer.QUARANTINE, major.dataset(), major.major()));
    }

    /** @param name with its layer, or without it if that is gold or there is no such gold model */
    public Effect model(String name, boolean purge) {
        List<TableName> meanings = Stream.of(name, "gold." + name, "platinum." + name, "silver." + name)
                .flatMap(written -> TableName.find(written).stream())
                .toList();
        return meanings.stream()
                .flatMap(table -> edit.registry().model(table).stream())
                .findFirst()
                .map(model -> model(model, purge))
                .or(() -> meanings.stream()
                        .filter(table -> purge
                                && ModelHistory.hasItsName(table)
                                && edit.registry().renames().kept().contains(table))
                        .findFirst()
                        .map(history -> removed(history.toString(), List.of(history), true)))
                .orElseThrow(() -> new AssayException(
                        ErrorCode.UNKNOWN_TABLE, "There is no model " + name + ". `assay describe` lists the tables."));
    }

    /** Its history goes with it. */
    private Effect model(StoredModel model, boolean purge) {
        if (model.overlay().historyOf() != null) {
            throw new AssayException(
                    ErrorCode.IN_USE,
                    model.table() + " is the history of " + model.overlay().historyOf()
                            + ". Remove that, or first apply it without `history: true`.");
        }
        ModelHistories histories = new ModelHistories(edit.registry());
        List<TableName> tables = Stream.concat(Stream.of(model.table()), histories.storedFor(model).stream())
                .toList();
        requireUnread(model.table().toString(), tables);
        requireReachable(
                model.table().toString(),
                purge || edit.registry().isView(model),
                edit.registry().majors().stream()
                        .filter(major -> edit.graph()
                                .downstreamOf(List.of(major.id().silver()))
                                .contains(model)));
        edit.remove(model);
        histories.of(model.table()).ifPresent(edit::remove);
        if (purge && model.contract() != null) {
            dropUnusedContract(model.contract().id());
        }
        return removed(model.table().toString(), tables, purge);
    }

    public Effect consumer(String name) {
        Consumer consumer = edit.registry()
                .consumer(name)
                .orElseThrow(() -> new AssayException(ErrorCode.NOT_FOUND, "There is no consumer " + name + "."));
        edit.remove(consumer);
        edit.removeAcknowledgements(given -> given.consumer().equals(name));
        edit.log(name, "removed", "");
        return Effect.refreshing(name + " is removed.", new Versions(edit).concludeReviews(), List.of());
    }

    private Effect removed(String name, List<TableName> tables, boolean purge) {
        edit.log(name, purge ? "purged" : "removed", "");
        return purge
                ? Effect.purging(name + " is removed, with its data.", tables)
                : Effect.of(name + " is removed. Its data is kept, and comes back if it is applied again.");
    }

    private void requireReachable(String name, boolean leavesNoData, Stream<Major> sources) {
        if (!leavesNoData
                && sources.map(major -> major.id().dataset())
                        .anyMatch(dataset ->
                                new DatasetMarks(edit.registry()).of(dataset).isPresent())) {
            throw new AssayException(
                    ErrorCode.IN_USE,
                    name
                            + " may hold personal data, which no erasure would reach once it is removed. Remove it with --purge.");
        }
    }

    private void requireUnfed(Predicate<Source> feeds) {
        edit.registry().sources().stream().filter(feeds).findFirst().ifPresent(source -> {
            throw new AssayException(
                    ErrorCode.IN_USE,
                    "A source feeds " + String.join(", ", source.datasets()) + ". First run `assay remove source "
                            + source.name() + "`"
                            + (source.dataset() == null ? ", or apply it without this table." : "."));
        });
    }

    private void requireUnread(String name, List<TableName> tables) {
        edit.registry().renames().requireFinished(rename -> tables.stream().anyMatch(rename::concerns));
        Graph graph = edit.graph();
        List<String> readers = Stream.concat(
                        tables.stream()
                                .flatMap(table -> graph.readersOf(table).stream())
                                .filter(model -> !tables.contains(model.table()))
                                .map(model -> "the model " + model.table()),
                        graph.directConsumersOf(tables).stream().map(consumer -> "the consumer " + consumer.name()))
                .distinct()
                .toList();
        if (!readers.isEmpty()) {
            throw new AssayException(
                    ErrorCode.IN_USE,
                    name + " is read by " + String.join(", ", readers) + ". Change or remove "
                            + (readers.size() == 1 ? "it" : "them") + " first.");
        }
    }

    private void dropUnusedContract(String id) {
        boolean used = !edit.registry().majorsOfContract(id).isEmpty()
                || edit.registry().models().stream()
                        .map(StoredModel::contract)
                        .filter(Objects::nonNull)
                        .anyMatch(own -> own.id().equals(id));
        if (!used) {
            edit.removeContracts(stored -> stored.id().equals(id));
        }
    }
}
