package dev.assay.registry.planning;

import dev.assay.api.registry.Project;
import dev.assay.api.registry.Withdrawal;
import dev.assay.contracts.model.Version;
import dev.assay.core.Finding;
import dev.assay.lakehouse.engine.EngineSettings;
import dev.assay.registry.lifecycle.Effect;
import dev.assay.registry.lifecycle.Withdrawals;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Families;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredContract;
import java.util.ArrayList;
import java.util.List;

/** Holds the withdrawal of a version to what an apply is held to: models, foreign keys and the stored rows must bear it. */
public record WithdrawalPlanner(EngineSettings engine, Previewer previewer) {

    public Effect withdraw(Edit edit, String dataset, Version version, Withdrawal request) {
        Withdrawals.Withdrawn withdrawn =
                new Withdrawals(edit).withdraw(dataset, version, request.reason(), request.accept());
        Registry registry = edit.registry();
        List<Major> majors = registry.majorsOfContract(withdrawn.version().id());
        List<Finding> findings = new ArrayList<>();
        new ModelSteps(edit, engine, findings)
                .check(majors.stream().map(major -> major.id().silver()).toList());
        majors.stream()
                .flatMap(parent -> new Families(registry).childrenOf(parent.id().dataset()).stream())
                .distinct()
                .flatMap(child -> registry.majorsOf(child).stream())
                .filter(Major::isFed)
                .forEach(child -> findings.addAll(new MergeSettings(registry, engine)
                        .check(fileOf(registry.contractOf(child)), registry.datasetOf(child))));
        // Rows that were loaded under the version are no part of what is taken back.
        withdrawn
                .restored()
                .ifPresent(restored -> new StoredRows(edit, previewer, request.accept(), findings)
                        .check(
                                fileOf(restored),
                                restored.contract(),
                                withdrawn.version().stored().publishedAt(),
                                "assay contract withdraw " + dataset + "@" + version));
        Planner.requireAccepted(findings, "Nothing was withdrawn.");
        return withdrawn.effect();
    }

    private static Project.File fileOf(StoredContract contract) {
        return new Project.File(contract.stored().file(), contract.stored().source());
    }
}
