package dev.assay.registry.planning;

import dev.assay.api.batches.Preview;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.registry.Plan;
import dev.assay.contracts.diff.Bump;
import dev.assay.contracts.diff.Change;
import dev.assay.contracts.diff.ContractDiff;
import dev.assay.contracts.model.Contract;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredContract;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what each of a project's contracts would do, and puts what a person must answer for on record. */
record PlanReport(Registry before, Edit edit, BlastRadius radius, List<Finding> findings) {
    /** @param stored empty if the stored rows are not looked at */
    Plan.ContractStep describe(ContractSteps.Step step, Optional<StoredRows> stored) {
        return describe(step, stored.map(rows -> previews(step, rows)).orElse(List.of()));
    }

    /** An unchanged version is tried too, since its tables may not have come under it yet. */
    private static List<Preview> previews(ContractSteps.Step step, StoredRows rows) {
        Contract contract = step.contract();
        boolean changed = step.gate().action() != Plan.Action.UNCHANGED;
        boolean inForce = rows.edit().registry().majorsOfContract(contract.id()).stream()
                .anyMatch(major -> major.isFed() && major.version().equals(contract.version()));
        if (step.model().isPresent() || !(changed || inForce) || step.keepsEarlierMeaning()) {
            return List.of();
        }
        // What a refused version would do is shown, and is no second error.
        StoredRows judged = step.action() == Plan.Action.REFUSE
                ? new StoredRows(rows.edit(), rows.previewer(), rows.accept(), new ArrayList<>())
                : rows;
        return judged.check(step.file(), contract, null, "assay apply DIR").stream()
                .filter(preview -> !preview.checks().isEmpty()
                        || preview.admitted() > 0
                        || (changed && step.gate().base().isPresent()))
                .toList();
    }

    List<String> noteDroppedMarks(ContractSteps.Step step) {
        List<String> dropped = new MarkChecks(before, edit.registry()).dropped(step);
        if (!dropped.isEmpty()) {
            String what = step.contract().version() + " drops " + String.join(", ", dropped);
            edit.log(step.contract().id(), "unmarked", what);
            boolean replacesDraft = before.version(
                            step.contract().id(), step.contract().version())
                    .isPresent();
            findings.add(
                    replacesDraft
                            ? Finding.error(
                                    step.file().path(),
                                    0,
                                    what
                                            + ". Raise the version, even of a draft: an erasure needs the old one to find what was stored under it.")
                            : new Finding(
                                    Finding.Severity.WARNING,
                                    step.file().path(),
                                    0,
                                    what
                                            + ". That takes an admin, and goes on record. What was stored under a mark stays sealed, and within an erasure's reach."));
        }
        return dropped;
    }

    void noteAcceptance(@Nullable Acceptance accept, List<ContractSteps.Step> steps) {
        if (accept == null) {
            return;
        }
        List<String> changed = steps.stream()
                .filter(step -> step.action() != Plan.Action.UNCHANGED)
                .map(step -> step.contract().id())
                .distinct()
                .toList();
        (changed.isEmpty() ? List.of("apply") : changed)
                .forEach(subject -> edit.log(subject, "accepted", accept.wording()));
    }

    private Plan.ContractStep describe(ContractSteps.Step step, List<Preview> previews) {
        Optional<StoredContract> base = step.gate().base();
        Optional<ContractDiff> diff = step.gate().diff();
        List<Major> stored = before.majorsOfContract(step.contract().id()).stream()
                .filter(major -> base.filter(
                                old -> old.version().major() == major.id().major())
                        .isPresent())
                .toList();
        List<Plan.Impact> impacts = diff.map(ContractDiff::changes).orElse(List.of()).stream()
                .map(change -> radius.of(change, step.model().map(List::of).orElseGet(() -> tables(change, stored))))
                .toList();
        return new Plan.ContractStep(
                step.contract().id(),
                step.file().path(),
                base.map(old -> old.version().toString()).orElse(null),
                step.contract().version().toString(),
                step.action(),
                diff.map(ContractDiff::requiredBump).orElse(Bump.NONE).label(),
                step.datasets(),
                impacts,
                previews);
    }

    private static List<TableName> tables(Change change, List<Major> majors) {
        return majors.stream()
                .filter(major -> change.dataset() == null
                        || change.dataset().equals(major.id().dataset()))
                .map(major -> major.id().silver())
                .toList();
    }
}
