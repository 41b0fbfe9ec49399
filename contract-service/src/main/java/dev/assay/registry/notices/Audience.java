package dev.assay.registry.notices;

import dev.assay.api.registry.Consumer;
import dev.assay.contracts.model.Channel.Scope;
import dev.assay.contracts.model.Contract;
import dev.assay.core.TableName;
import dev.assay.notifications.Recipient;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredContract;
import dev.assay.registry.state.StoredModel;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who hears of what happens to a table. */
public record Audience(Registry registry) {
    /** For an alert, which may quote the data. */
    public Recipient owner(String contractId) {
        return owner(contractId, Scope::takesAlerts);
    }

    /** As the contract's newest version names them, whichever version the news is about. */
    private Recipient owner(String contractId, Predicate<Scope> channels) {
        List<StoredContract> versions = registry.versionsOf(contractId);
        Contract newest = versions.get(versions.size() - 1).contract();
        return new Recipient(
                Objects.requireNonNullElse(newest.owner().name(), "the owner of " + contractId),
                newest.owner().urls(channels));
    }

    /** The consumers who read the tables or what is built from them, and the owners of those models. */
    public List<Recipient> readers(Collection<TableName> tables) {
        Graph graph = registry.graph();
        return Stream.concat(of(graph.consumersOf(tables)).stream(), modelOwners(tables).stream())
                .toList();
    }

    public List<Recipient> modelOwners(Collection<TableName> tables) {
        return registry.graph().downstreamOf(tables).stream()
                .filter(model -> !tables.contains(model.table()))
                .map(StoredModel::contract)
                .filter(Objects::nonNull)
                .map(own -> owner(own.id()))
                .distinct()
                .toList();
    }

    public List<Recipient> ownerAndReaders(String contractId, Collection<TableName> tables) {
        return withReaders(owner(contractId), tables);
    }

    /** For a step in a contract's life, which quotes no data. */
    public List<Recipient> ofAnnouncement(String contractId, Collection<TableName> tables) {
        return withReaders(owner(contractId, Scope::takesAnnouncements), tables);
    }

    /** For a new version. Its owner has just applied it, and hears of it only to pass it on. */
    public List<Recipient> ofChange(String contractId, TableName table) {
        Recipient board = owner(contractId, Scope.ANNOUNCEMENTS::equals);
        return board.targets().isEmpty() ? readers(List.of(table)) : withReaders(board, List.of(table));
    }

    private List<Recipient> withReaders(Recipient owner, Collection<TableName> tables) {
        return Stream.concat(Stream.of(owner), readers(tables).stream())
                .distinct()
                .toList();
    }

    /** A sentence that names the tables and all that is built from them. */
    public String affected(Collection<TableName> tables) {
        return Stream.concat(
                        tables.stream(),
                        registry.graph().downstreamOf(tables).stream().map(StoredModel::table))
                .distinct()
                .map(TableName::toString)
                .collect(Collectors.joining(", ", "Tables affected: ", "."));
    }

    public static List<Recipient> of(List<Consumer> consumers) {
        return consumers.stream()
                .map(consumer -> new Recipient(consumer.name(), consumer.targets()))
                .toList();
    }
}
