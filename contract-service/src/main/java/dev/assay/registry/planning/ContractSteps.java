package dev.assay.registry.planning;

import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.ContractVersion.State;
import dev.assay.api.registry.Plan.Action;
import dev.assay.api.registry.Project;
import dev.assay.contracts.diff.Bump;
import dev.assay.contracts.diff.Change;
import dev.assay.contracts.diff.ContractDiff;
import dev.assay.contracts.model.Channel;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.RenamedDatasets;
import dev.assay.contracts.read.ContractReader;
import dev.assay.contracts.read.ContractReading;
import dev.assay.core.Finding;
import dev.assay.core.Finding.Severity;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.models.ModelContract;
import dev.assay.notifications.Targets;
import dev.assay.quality.TableRules;
import dev.assay.registry.lifecycle.Versions;
import dev.assay.registry.notices.ChangeNotices;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.StoredContract;
import dev.assay.registry.state.StoredModel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Takes a project's contracts through the gate and into the edit. */
final class ContractSteps {
    private final Edit edit;
    private final Engine engine;
    private final Targets targets;
    private final List<Finding> findings;
    private final List<Step> steps = new ArrayList<>();
    private boolean allAccepted;

    /** @param model the model that the contract describes; empty for a contract of datasets */
    record Step(Project.File file, Contract contract, VersionGate gate, Action action, Optional<TableName> model) {

        List<String> datasets() {
            return contract.datasets().stream().map(Dataset::name).toList();
        }

        /** Whether its text would be read otherwise if it were new. */
        boolean keepsEarlierMeaning() {
            return !file.content().equals(ContractReader.toStore(file.content()));
        }
    }

    private record Read(Project.File file, Contract contract) {}

    ContractSteps(Edit edit, Engine engine, Targets targets, List<Finding> findings) {
        this.engine = engine;
        this.edit = edit;
        this.targets = targets;
        this.findings = findings;
    }

    List<Step> steps() {
        return steps;
    }

    boolean allAccepted() {
        return allAccepted;
    }

    /** Older versions first, since a project may keep each live major in a file of its own. */
    void addDatasets(List<Project.File> files) {
        int earlierFindings = findings.size();
        files.stream()
                .flatMap(file -> read(file).stream())
                .sorted(Comparator.comparing(read -> read.contract().version()))
                .forEach(read -> {
                    if (isFirstOfItsVersion(read) && ownsItsDatasets(read)) {
                        VersionGate gate = judge(read);
                        steps.add(new Step(read.file(), read.contract(), gate, publish(read, gate), Optional.empty()));
                    }
                });
        allAccepted = findings.stream().skip(earlierFindings).noneMatch(Finding::refuses);
    }

    void addModelContract(ProjectFiles.ModelFile file) {
        Optional<StoredModel> model = edit.registry().model(file.table());
        if (model.isEmpty()) {
            error(
                    file.file(),
                    "There is no model " + file.table() + " for it to describe. Put its .sql file beside it.");
            return;
        }
        read(file.file()).filter(this::isFirstOfItsVersion).ifPresent(read -> {
            Contract contract = read.contract();
            StoredModel.OwnContract own = model.get().contract();
            if (!edit.registry().majorsOfContract(contract.id()).isEmpty()) {
                error(
                        read.file(),
                        "The id " + contract.id() + " is that of a dataset's contract. Give this one its own.");
                return;
            }
            if (own != null && !own.id().equals(contract.id())) {
                error(
                        read.file(),
                        file.table() + " is under the contract " + own.id() + ". Keep that id, and raise its version.");
                return;
            }
            Optional<Dataset> dataset = ModelContract.datasetOf(contract, file.table());
            if (dataset.isEmpty()) {
                error(
                        read.file(),
                        "It does not describe " + file.table() + ". Give it one table, named "
                                + file.table().stem() + ".");
                return;
            }
            VersionGate gate = judge(read);
            steps.add(new Step(read.file(), contract, gate, gate.action(), Optional.of(file.table())));
            if (gate.action() != Action.REFUSE && gate.action() != Action.UNCHANGED) {
                edit.put(store(read));
                announce(contract, file.table(), gate);
            }
            if (gate.action() != Action.REFUSE && (own == null || own.version().compareTo(contract.version()) <= 0)) {
                List<TableName> ruleReads =
                        TableRules.ofModel(file.table(), dataset.get()).otherTables(engine);
                edit.put(model.get().with(new StoredModel.OwnContract(contract.id(), contract.version(), ruleReads)));
            }
        });
    }

    private void announce(Contract contract, TableName model, VersionGate gate) {
        List<Change> news = gate.diff().map(ContractDiff::changes).orElse(List.of()).stream()
                .filter(change -> change.tellsConsumers() || change.bump() == Bump.MAJOR)
                .toList();
        if (!news.isEmpty() && contract.status() != Contract.Status.DRAFT) {
            new ChangeNotices(edit).changed(contract, model, news);
        }
    }

    private Action publish(Read read, VersionGate gate) {
        Versions versions = new Versions(edit);
        if (gate.action() == Action.REFUSE) {
            return Action.REFUSE;
        }
        if (gate.action() == Action.UNCHANGED) {
            return keep(read, versions);
        }
        StoredContract stored = store(read);
        for (StoredContract other : edit.registry().versionsOf(stored.id())) {
            if (other.is(State.IN_REVIEW)
                    && other.version().major() == stored.version().major()) {
                String why = other.version() + " was in review, and is withdrawn by " + stored.version();
                edit.log(stored.id(), "withdrawn", why);
                findings.add(new Finding(
                        Severity.WARNING, read.file().path(), 0, why + "; its acknowledgements no longer count."));
            }
        }
        if (versions.submitForReview(stored)) {
            return Action.REVIEW;
        }
        versions.activate(stored);
        return gate.action();
    }

    /** An unchanged contract still brings back a dataset of its own that was removed. */
    private Action keep(Read read, Versions versions) {
        Contract contract = read.contract();
        StoredContract stored =
                edit.registry().version(contract.id(), contract.version()).orElseThrow();
        if (stored.is(State.IN_REVIEW)) {
            return Action.REVIEW;
        }
        Optional<StoredContract> newer = edit.registry().versionsOf(contract.id()).stream()
                .filter(other -> !other.is(State.IN_REVIEW)
                        && other.version().major() == contract.version().major())
                .filter(other -> other.version().compareTo(contract.version()) > 0)
                .reduce((earlier, later) -> later);
        if (newer.isPresent() || stored.is(State.ARCHIVED)) {
            String why =
                    newer.map(other -> other.version() + " has replaced it").orElse("it is retired");
            findings.add(new Finding(
                    Severity.WARNING, read.file().path(), 0, contract.version() + " is not in force: " + why + "."));
        } else {
            versions.registerDatasets(stored);
        }
        return Action.UNCHANGED;
    }

    private VersionGate judge(Read read) {
        VersionGate gate = VersionGate.judge(
                read.contract(), edit.registry().versionsOf(read.contract().id()));
        gate.refusal().ifPresent(why -> findings.add(Finding.error(read.file().path(), versionLine(read.file()), why)));
        return gate;
    }

    private StoredContract store(Read read) {
        Contract contract = read.contract();
        State state = StoredContract.stateOf(contract);
        edit.log(contract.id(), "applied", contract.version() + (state == State.DRAFT ? ", a draft" : ""));
        return new StoredContract(
                new ContractVersion(
                        contract.id(),
                        contract.version().toString(),
                        edit.revision(),
                        state,
                        edit.now(),
                        read.file().path(),
                        read.file().content()),
                contract);
    }

    private Optional<Read> read(Project.File file) {
        ContractReading reading = ContractReader.read(file.path(), file.content());
        findings.addAll(reading.findings());

        reading.contract().stream()
                .flatMap(contract -> contract.owner().urls(scope -> scope != Channel.Scope.INTERACTIVE).stream())
                .flatMap(channel -> targets.malformed(channel).or(() -> targets.undeliverable(channel)).stream())
                .forEach(why -> findings.add(
                        new Finding(Severity.WARNING, file.path(), 0, "The owner cannot be notified: " + why)));
        return reading.contract()
                .map(contract -> asPublished(file, contract)
                        .orElseGet(() -> new Read(
                                new Project.File(file.path(), ContractReader.toStore(file.content())), contract)));
    }

    /** A published version never changes, even if its very text has come to be read otherwise. */
    private Optional<Read> asPublished(Project.File file, Contract contract) {
        Optional<StoredContract> published = edit.registry()
                .version(contract.id(), contract.version())
                .filter(stored -> stored.isFinal()
                        && (stored.stored().source().equals(file.content())
                                || (!stored.stored().renamed().isEmpty()
                                        && stored.stored().source().equals(ContractReader.toStore(file.content()))))
                        && !stored.contract().equals(contract));
        published.ifPresent(stored -> warnOfMeaning(file, contract, stored));
        return published.map(stored -> new Read(file, stored.contract()));
    }

    private void warnOfMeaning(Project.File file, Contract written, StoredContract published) {
        Map<String, String> renamed = published.stored().renamed();
        new TreeMap<>(renamed).forEach((old, now) -> {
            if (!old.equals(now)) {
                findings.add(new Finding(
                        Severity.WARNING,
                        file.path(),
                        0,
                        "The dataset %1$s has been renamed to %2$s, and this checkout is behind: %3$s still says %1$s, and is read as if it said %2$s. Update the checkout, or write %2$s here."
                                .formatted(old, now, written.version())));
            }
        });
        Contract meant = new RenamedDatasets(renamed).in(written);
        if (!meant.equals(published.contract())) {
            findings.add(new Finding(
                    Severity.WARNING,
                    file.path(),
                    0,
                    written.version()
                            + " keeps the meaning that it was published with. In a new version this text would mean:"
                            + ContractDiff.between(published.contract(), meant).changes().stream()
                                    .map(change -> "\n  " + change.place() + ": " + change.description())
                                    .collect(Collectors.joining())));
        }
    }

    private boolean isFirstOfItsVersion(Read read) {
        Optional<Step> twin = steps.stream()
                .filter(step -> step.contract().id().equals(read.contract().id())
                        && step.contract().version().equals(read.contract().version()))
                .findFirst();
        twin.ifPresent(step -> error(
                read.file(), step.file().path() + " has the same id and version. Give each contract its own id."));
        return twin.isEmpty();
    }

    private boolean ownsItsDatasets(Read read) {
        String id = read.contract().id();
        List<String> objections = new ArrayList<>();
        if (read.contract().datasets().isEmpty()) {
            objections.add("It describes no dataset. Give it a table with at least one column.");
        }
        if (edit.registry().models().stream()
                .map(StoredModel::contract)
                .filter(Objects::nonNull)
                .anyMatch(own -> own.id().equals(id))) {
            objections.add("The id " + id + " is that of a model's contract. Give this one its own.");
        }
        for (Dataset dataset : read.contract().datasets()) {
            edit.registry().majorsOf(dataset.name()).stream()
                    .filter(major -> !major.contractId().equals(id))
                    .findFirst()
                    .ifPresent(major -> objections.add("The dataset " + dataset.name() + " belongs to the contract "
                            + major.contractId() + ". Keep that id, or give the dataset another name."));
        }
        objections.forEach(why -> error(read.file(), why));
        return objections.isEmpty();
    }

    private void error(Project.File file, String message) {
        findings.add(Finding.error(file.path(), 0, message));
    }

    private static int versionLine(Project.File file) {
        return TextLines.first(file.content(), line -> line.matches("\\s{0,4}\"?version\"?\\s*:.*"));
    }
}
