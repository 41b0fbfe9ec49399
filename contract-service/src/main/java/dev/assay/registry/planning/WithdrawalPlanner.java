package dev.assay.registry.planning;

import dev.assay.api.batches.Reliance;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.Withdrawal;
import dev.assay.contracts.model.Version;
import dev.assay.core.Finding;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.ResultShapes;
import dev.assay.registry.lifecycle.Effect;
import dev.assay.registry.lifecycle.Withdrawals;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Families;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredContract;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Holds the withdrawal of a version to what an apply is held to: models, foreign keys and the stored rows must bear it. */
public record WithdrawalPlanner(
        EngineSettings engine, Previewer previewer, Function<DatasetMajor, Reliance> reliances) {
    private static final int LISTED_BATCHES = 10;

    public Effect withdraw(Edit edit, String dataset, Version version, Withdrawal request) {
        List<Major> before = edit.registry().majors();
        Withdrawals.Withdrawn withdrawn =
                new Withdrawals(edit).withdraw(dataset, version, request.reason(), request.accept());
        Registry registry = edit.registry();
        List<Major> majors = registry.majorsOfContract(withdrawn.version().id());
        List<Finding> findings = new ArrayList<>();
        try (ResultShapes shapes = new ResultShapes(engine)) {
            new ModelSteps(edit, engine, shapes, new PassedModels(), findings)
                    .check(majors.stream().map(major -> major.id().silver()).toList());
        }
        String next = findings.isEmpty() ? "" : " First change or remove the models that need this version.";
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
        if (!Acceptance.covers(request.accept(), Acceptance.ROWS_WOULD_LEAVE)) {
            before.stream()
                    .map(Major::id)
                    .filter(major -> registry.major(major).isEmpty())
                    .flatMap(major -> lossOf(major, version).stream())
                    .forEach(loss -> findings.add(
                            Finding.error(withdrawn.version().stored().file(), 0, loss)));
        }
        Planner.requireAccepted(findings, "Nothing was withdrawn." + next);
        return withdrawn.effect();
    }

    /** A major that is applied again starts from the batches of the one before it, and would lack these. */
    private Optional<String> lossOf(DatasetMajor major, Version version) {
        Reliance reliance = reliances.apply(major);
        if (reliance.equals(Reliance.NONE)) {
            return Optional.empty();
        }
        List<Long> batches = reliance.batches();
        String own = batches.isEmpty()
                ? ""
                : "Batches that only it has: %s%s. They would be in no silver table until they are loaded with --again."
                        .formatted(
                                batches.stream()
                                        .limit(LISTED_BATCHES)
                                        .map(String::valueOf)
                                        .collect(Collectors.joining(", ")),
                                batches.size() > LISTED_BATCHES
                                        ? " and " + (batches.size() - LISTED_BATCHES) + " more"
                                        : "");
        return Optional.of(
                "%s would be deleted. %s\n  If this is meant: assay contract withdraw %s@%s --accept %s --reason TEXT"
                        .formatted(
                                major.silver(),
                                (own + " " + reliance.ofChildren()).strip(),
                                major.dataset(),
                                version,
                                Acceptance.ROWS_WOULD_LEAVE));
    }

    private static Project.File fileOf(StoredContract contract) {
        return new Project.File(contract.stored().file(), contract.stored().source());
    }
}
