package dev.assay.registry.state;

import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.Rename;
import dev.assay.api.runs.PurgeRequest;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.api.sources.Source;
import dev.assay.core.TableName;
import dev.assay.notifications.Event;
import dev.assay.notifications.Recipient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A change to the registry, made in memory. Saving it commits the state, its history, its notifications and its runs as one. */
public final class Edit {
    private final long revision;
    private final Instant now;
    private final List<StoredContract> contracts;
    private final List<Major> majors;
    private final List<StoredModel> models;
    private final List<Consumer> consumers;
    private final List<Source> sources;
    private final List<Acknowledgement> acknowledgements;
    private final List<AppliedSql> appliedSql;
    private Renames renames;

    /** Null after a change. Until then, what has been derived from it holds. */
    private @Nullable Registry made;

    private final List<HistoryItem> history = new ArrayList<>();
    private final List<Message> messages = new ArrayList<>();
    private final List<PendingRun> runs = new ArrayList<>();
    private final List<Promoted> promoted = new ArrayList<>();

    public record HistoryItem(String subject, String action, String detail) {}

    public record Message(Event event, List<Recipient> recipients) {}

    /** An environment, as it was applied at that time. */
    public record Promoted(String name, Instant appliedAt) {}

    public Edit(Registry base, long revision, Instant now) {
        this.revision = revision;
        this.now = now;
        this.contracts = new ArrayList<>(base.contracts());
        this.majors = new ArrayList<>(base.majors());
        this.models = new ArrayList<>(base.models());
        this.consumers = new ArrayList<>(base.consumers());
        this.sources = new ArrayList<>(base.sources());
        this.acknowledgements = new ArrayList<>(base.acknowledgements());
        this.appliedSql = new ArrayList<>(base.appliedSql());
        this.renames = base.renames();
        this.made = base;
    }

    /** With the changes so far. */
    public Registry registry() {
        if (made == null) {
            made = new Registry(
                    List.copyOf(contracts),
                    List.copyOf(majors),
                    List.copyOf(models),
                    List.copyOf(consumers),
                    List.copyOf(sources),
                    List.copyOf(acknowledgements),
                    List.copyOf(appliedSql),
                    renames);
        }
        return made;
    }

    public Graph graph() {
        return registry().graph();
    }

    public long revision() {
        return revision;
    }

    public Instant now() {
        return now;
    }

    public void put(StoredContract contract) {
        removeContracts(
                other -> other.id().equals(contract.id()) && other.version().equals(contract.version()));
        contracts.add(contract);
        made = null;
    }

    public void put(Major major) {
        removeMajors(other -> other.id().equals(major.id()));
        majors.add(major);
        renames = renames.keeping(TableName.bronze(major.id().dataset()), false);
        made = null;
    }

    public void put(StoredModel model) {
        if (made != null && made.model(model.table()).equals(Optional.of(model))) {
            return;
        }
        models.removeIf(other -> other.table().equals(model.table()));
        models.add(model);
        renames = renames.keeping(model.table(), false);
        made = null;
    }

    public void put(Consumer consumer) {
        consumers.removeIf(other -> other.name().equals(consumer.name()));
        consumers.add(consumer);
        made = null;
    }

    public void put(Source source) {
        sources.removeIf(other -> other.name().equals(source.name()));
        sources.add(source);
        made = null;
    }

    public void remove(Source source) {
        sources.remove(source);
        made = null;
    }

    public void put(Acknowledgement acknowledgement) {
        acknowledgements.remove(acknowledgement);
        acknowledgements.add(acknowledgement);
        made = null;
    }

    public void put(AppliedSql applied) {
        appliedSql.add(applied);
        made = null;
    }

    public void remove(AppliedSql applied) {
        appliedSql.remove(applied);
        made = null;
    }

    public void removeContracts(Predicate<StoredContract> which) {
        contracts.removeIf(which);
        made = null;
    }

    public void removeMajors(Predicate<Major> which) {
        List<String> datasets =
                majors.stream().filter(which).map(major -> major.id().dataset()).toList();
        majors.removeIf(which);
        datasets.stream()
                .filter(name ->
                        majors.stream().noneMatch(major -> major.id().dataset().equals(name)))
                .forEach(name -> renames = renames.keeping(TableName.bronze(name), true));
        made = null;
    }

    public void remove(StoredModel model) {
        renames = renames.keeping(model.table(), !registry().isView(model));
        models.remove(model);
        appliedSql.removeIf(applied -> applied.model().equals(model.table()));
        made = null;
    }

    public void remove(Consumer consumer) {
        consumers.remove(consumer);
        made = null;
    }

    public void removeAcknowledgements(Predicate<Acknowledgement> which) {
        acknowledgements.removeIf(which);
        made = null;
    }

    public void begin(Rename rename) {
        renames = renames.begin(rename);
        made = null;
    }

    public void finish(Rename rename) {
        renames = renames.finish(rename);
        made = null;
    }

    public void log(Object subject, String action, String detail) {
        history.add(new HistoryItem(subject.toString(), action, detail));
    }

    public void send(Event event, List<Recipient> recipients) {
        messages.add(new Message(event, recipients));
    }

    public void start(RefreshRequest request) {
        if (!request.datasets().isEmpty() || !request.models().isEmpty()) {
            runs.add(PendingRun.of(request));
        }
    }

    public void purge(List<TableName> tables) {
        tables.forEach(table -> renames = renames.keeping(table, false));
        if (!tables.isEmpty()) {
            made = null;
            runs.add(PendingRun.of(new PurgeRequest(tables)));
        }
    }

    /** It goes with the same commit: left behind by a crash, it would seem to conflict with its own changes. */
    public void end(Promoted environment) {
        promoted.add(environment);
    }

    public List<Promoted> promoted() {
        return List.copyOf(promoted);
    }

    public List<PendingRun> runs() {
        return List.copyOf(runs);
    }

    public List<HistoryItem> history() {
        return List.copyOf(history);
    }

    public List<Message> messages() {
        return List.copyOf(messages);
    }
}
