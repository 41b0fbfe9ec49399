package dev.assay.registry.lifecycle;

import dev.assay.api.registry.ContractVersion.State;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.TableEntry;
import dev.assay.contracts.diff.Change;
import dev.assay.contracts.diff.ChangeKind;
import dev.assay.contracts.diff.ContractDiff;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.registry.notices.ChangeNotices;
import dev.assay.registry.state.Acknowledgement;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.StoredContract;
import dev.assay.workflows.api.RegistryActivities.Notice;
import java.util.List;

/** Puts versions of a contract of datasets in force, once they have passed the gate. */
public record Versions(Edit edit) {

    /** Its datasets' tables go under it; if it begins a major, the older ones are deprecated. */
    public void activate(StoredContract stored) {
        Contract contract = stored.contract();
        int number = contract.version().major();
        boolean beginsMajor = stored.isFinal()
                && edit.registry().versionsOf(stored.id()).stream()
                        .noneMatch(other -> other.isFinal() && other.version().major() == number);
        withdrawReview(stored.id(), number);
        List<Major> before = edit.registry().majorsOfContract(stored.id());
        for (Major major : before) {
            if (major.id().major() == number && stored.isFinal()) {
                List<Change> news = changes(major, contract).stream()
                        .filter(Change::tellsConsumers)
                        .toList();
                if (!news.isEmpty()) {
                    new ChangeNotices(edit).changed(contract, major.id().silver(), news);
                }
            }
        }
        edit.put(stored);
        // Only a draft can lose a dataset within its major.
        edit.removeMajors(major -> major.contractId().equals(stored.id())
                && major.id().major() == number
                && contract.dataset(major.id().dataset()).isEmpty());
        registerDatasets(stored);
        if (beginsMajor) {
            before.stream()
                    .filter(major -> major.id().major() < number && major.state() == TableEntry.State.LIVE)
                    .forEach(major -> deprecate(major, contract));
        }
    }

    public void registerDatasets(StoredContract stored) {
        for (Dataset dataset : stored.contract().datasets()) {
            DatasetMajor id = new DatasetMajor(dataset.name(), stored.version().major());
            edit.put(edit.registry()
                    .major(id)
                    .map(major -> major.under(stored.version()))
                    .orElseGet(() -> new Major(id, stored.id(), stored.version(), TableEntry.State.LIVE, null)));
        }
    }

    /** Keeps the version waiting, and asks the consumers. False if there is nobody to ask. */
    public boolean submitForReview(StoredContract stored) {
        List<Major> reviewed = reviewedMajors(stored);
        if (reviewed.stream()
                .allMatch(major ->
                        edit.graph().consumersOf(List.of(major.id().silver())).isEmpty())) {
            return false;
        }
        withdrawReview(stored.id(), stored.version().major());
        edit.put(stored.as(State.IN_REVIEW, edit.revision()));
        for (Major major : reviewed) {
            new ChangeNotices(edit)
                    .review(
                            major,
                            stored.contract(),
                            changes(major, stored.contract()),
                            edit.graph().consumersOf(List.of(major.id().silver())));
        }
        return true;
    }

    /** Puts in force each version in review that nobody is waited for any more, and returns their datasets. */
    public List<String> concludeReviews() {
        List<StoredContract> agreed = edit.registry().contracts().stream()
                .filter(stored -> stored.is(State.IN_REVIEW))
                .filter(stored -> reviewedMajors(stored).stream()
                        .allMatch(major -> edit.graph()
                                .unacknowledged(major, stored.version().toString())
                                .isEmpty()))
                .toList();
        for (StoredContract stored : agreed) {
            activate(stored.as(StoredContract.stateOf(stored.contract()), edit.revision()));
            edit.log(stored.id(), "applied", stored.version() + ", acknowledged by its consumers");
        }
        return agreed.stream()
                .flatMap(stored -> stored.contract().datasets().stream())
                .map(Dataset::name)
                .toList();
    }

    /** The majors whose enums the version adds to. */
    private List<Major> reviewedMajors(StoredContract stored) {
        return edit.registry().majorsOfContract(stored.id()).stream()
                .filter(major -> major.id().major() == stored.version().major() && major.isFed())
                .filter(major -> stored.contract().consumerReview()
                        || edit.registry().contractOf(major).contract().consumerReview())
                .filter(major -> changes(major, stored.contract()).stream()
                        .anyMatch(change -> change.kind() == ChangeKind.ENUM_VALUE_ADDED))
                .toList();
    }

    void withdrawReview(String contractId, int number) {
        edit.removeContracts(other -> other.id().equals(contractId)
                && other.is(State.IN_REVIEW)
                && other.version().major() == number);
        edit.registry().majorsOfContract(contractId).stream()
                .filter(major -> major.id().major() == number)
                .forEach(major -> edit.removeAcknowledgements(given ->
                        given.major().equals(major.id()) && !given.topic().equals(Acknowledgement.DEPRECATION)));
    }

    /** The notice is the one that the old version promised; the new one cannot shorten it. */
    private void deprecate(Major major, Contract successor) {
        Contract old = edit.registry().contractOf(major).contract();
        Notice notice = new Notice(edit.now(), old.noticePeriod().after(edit.now()));
        Major deprecated = major.deprecated(notice);
        edit.put(deprecated);
        edit.log(
                major.id(),
                "deprecated",
                "by " + successor.version() + "; retires on " + ChangeNotices.date(notice.endsAt()));
        new ChangeNotices(edit).deprecated(deprecated, notice, successor, changes(major, successor));
    }

    /** What differs for this major's dataset, from the last version that its consumers could rely on. */
    private List<Change> changes(Major major, Contract next) {
        StoredContract relied = edit.registry().versionsOf(major.contractId()).stream()
                .filter(other ->
                        other.isFinal() && other.version().major() == major.id().major())
                .reduce((earlier, later) -> later)
                .orElseGet(() -> edit.registry().contractOf(major));
        return ContractDiff.between(relied.contract(), next).changes().stream()
                .filter(change -> change.dataset() == null
                        || change.dataset().equals(major.id().dataset()))
                .toList();
    }
}
