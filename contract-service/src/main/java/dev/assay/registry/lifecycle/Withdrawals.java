package dev.assay.registry.lifecycle;

import dev.assay.api.checks.Acceptance;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.TableEntry;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Privacy;
import dev.assay.contracts.model.Version;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.registry.notices.ChangeNotices;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Families;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredContract;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes back the newest version of a contract of datasets. The registry forgets it, and its history remembers. */
public record Withdrawals(Edit edit) {

    /** @param restored the version that the same tables go back under; empty if they stay as they are, or go */
    public record Withdrawn(StoredContract version, Optional<StoredContract> restored, Effect effect) {}

    public Withdrawn withdraw(String dataset, Version version, @Nullable String reason, @Nullable Acceptance accept) {
        Registry registry = edit.registry();
        List<StoredContract> versions =
                registry.versionsOf(registry.requireDataset(dataset).get(0).contractId());
        StoredContract gone = newest(dataset, version, versions);
        String why = reason == null ? "" : reason;
        if (gone.is(ContractVersion.State.IN_REVIEW)) {
            new ChangeNotices(edit).withdrawn(gone, tablesOf(gone), "It was in review, and never in force.", why);
            new Versions(edit).withdrawReview(gone.id(), version.major());
            edit.log(gone.id(), "withdrawn", (version + ", which was in review. " + why).strip());
            return new Withdrawn(gone, Optional.empty(), Effect.of(named(gone) + " is withdrawn from review."));
        }
        StoredContract before = versions.stream()
                .filter(other -> other.version().compareTo(version) < 0 && !other.is(ContractVersion.State.IN_REVIEW))
                .reduce((earlier, later) -> later)
                .filter(other -> !other.is(ContractVersion.State.ARCHIVED))
                .orElseThrow(() -> refused(named(gone) + " has no live version before it. Publish a new one, or use"
                        + " `assay remove dataset " + dataset + "`."));
        List<Major> majors = majorsUnder(gone);
        majors.forEach(major -> requireCovered(major, gone, before));

        boolean sameTables = before.version().major() == version.major();
        String inForce = named(before) + " is in force again.";
        new ChangeNotices(edit)
                .withdrawn(
                        gone,
                        Stream.concat(tablesOf(gone).stream(), tablesOf(before).stream())
                                .distinct()
                                .toList(),
                        inForce
                                + (sameTables
                                        ? " The tables are built again under it."
                                        : " The tables of major " + version.major() + " are deleted."),
                        why);
        List<TableName> purge = List.of();
        Optional<StoredContract> restored = Optional.empty();
        if (sameTables) {
            edit.removeContracts(gone::equals);
            // Tables never go back to an earlier revision.
            restored = Optional.of(before.as(before.stored().state(), edit.revision()));
            edit.put(restored.get());
            majors.forEach(major -> edit.put(major.under(before.version())));
        } else {
            purge = new Removals(edit).major(majors.get(0));
        }
        reinstateTheNewest(gone.id());
        edit.log(gone.id(), "withdrawn", (version + "; " + before.version() + " is in force again. " + why).strip());
        if (accept != null) {
            edit.log(gone.id(), "accepted", accept.wording());
        }
        // Without its tables, a major's withdrawal changes only the rows whose parents it alone had.
        List<String> datasets = majors.stream()
                .map(major -> major.id().dataset())
                .filter(name -> sameTables
                        || !new Families(edit.registry()).childrenOf(name).isEmpty())
                .toList();
        RefreshRequest refresh = new RefreshRequest(datasets, List.of(), lettingRowsLeave(accept, gone), false, null);
        return new Withdrawn(gone, restored, new Effect(named(gone) + " is withdrawn, and " + inForce, refresh, purge));
    }

    /** The newest of its major; and only the newest major can lose its last version. */
    private static StoredContract newest(String dataset, Version version, List<StoredContract> versions) {
        StoredContract found = versions.stream()
                .filter(stored -> stored.version().equals(version))
                .findFirst()
                .orElseThrow(() -> new AssayException(
                        ErrorCode.UNKNOWN_VERSION,
                        dataset + " has no version " + version + ". `assay contract list` shows those in force."));
        if (found.is(ContractVersion.State.ARCHIVED)) {
            throw refused(named(found) + " is retired, so there is nothing to take back.");
        }
        List<StoredContract> ofMajor = versions.stream()
                .filter(stored -> stored.version().major() == version.major())
                .toList();
        List<StoredContract> rivals = ofMajor.size() == 1 ? versions : ofMajor;
        StoredContract newest = rivals.get(rivals.size() - 1);
        if (!newest.equals(found)) {
            throw refused("Only the newest version can be withdrawn. Begin with `assay contract withdraw " + dataset
                    + "@" + newest.version() + "`.");
        }
        return found;
    }

    /** What the version brought may not be left where no command and no erasure reaches it. */
    private void requireCovered(Major major, StoredContract gone, StoredContract before) {
        String name = major.id().dataset();
        Dataset kept = before.contract()
                .dataset(name)
                .filter(dataset -> edit.registry()
                        .major(new DatasetMajor(name, before.version().major()))
                        .filter(Major::isFed)
                        .isPresent())
                .orElseThrow(() -> refused("Without " + named(gone) + " the dataset " + name
                        + " would have no contract. First run `assay remove dataset " + name + " --purge`."));
        for (Column column : edit.registry().datasetOf(major).columns()) {
            List<Privacy> marks = marks(column);
            // A personal dataset seals the columns that it does not declare.
            boolean covered = kept.column(column.name())
                    .map(old -> marks(old).containsAll(marks))
                    .orElse(marks.isEmpty()
                            || (kept.isPersonal() && marks.stream().allMatch(mark -> mark.subject() == null)));
            if (!covered) {
                throw refused(
                        "%s marks %s.%s as personal and %s does not, so no erasure would reach it. Publish a new version instead."
                                .formatted(named(gone), name, column.name(), before.version()));
            }
        }
    }

    private static List<Privacy> marks(Column column) {
        return column.withParts()
                .map(Column::privacy)
                .filter(privacy -> !privacy.equals(Privacy.NONE))
                .map(privacy -> new Privacy(true, Privacy.Mask.NONE, privacy.subject()))
                .toList();
    }

    /** A major whose successor is gone has nothing left to retire for. */
    private void reinstateTheNewest(String contractId) {
        List<StoredContract> versions = edit.registry().versionsOf(contractId);
        edit.registry().majorsOfContract(contractId).stream()
                .filter(major -> major.state() == TableEntry.State.DEPRECATED)
                .filter(major -> versions.stream()
                        .noneMatch(other -> other.isFinal()
                                && other.version().major() > major.id().major()))
                .forEach(major -> new Deprecations(edit).reinstate(major.id()));
    }

    /** The rows that the version admitted go back to quarantine: that is what taking it back means. */
    private static Acceptance lettingRowsLeave(@Nullable Acceptance accept, StoredContract gone) {
        return new Acceptance(
                Stream.concat(
                                Stream.of(Acceptance.ROWS_WOULD_LEAVE),
                                Stream.ofNullable(accept).flatMap(given -> given.checks().stream()))
                        .distinct()
                        .toList(),
                accept == null ? gone.version() + " was withdrawn" : accept.reason());
    }

    private List<Major> majorsUnder(StoredContract version) {
        List<Major> majors = edit.registry().majorsOfContract(version.id()).stream()
                .filter(major -> major.id().major() == version.version().major())
                .toList();
        if (majors.isEmpty()) {
            throw refused(named(version) + " is not in force, since its datasets were removed.");
        }
        return majors;
    }

    private List<TableName> tablesOf(StoredContract version) {
        return version.contract().datasets().stream()
                .map(dataset ->
                        new DatasetMajor(dataset.name(), version.version().major()).silver())
                .toList();
    }

    private static String named(StoredContract version) {
        return version.id() + " " + version.version();
    }

    private static AssayException refused(String message) {
        return new AssayException(ErrorCode.IN_USE, message);
    }
}
