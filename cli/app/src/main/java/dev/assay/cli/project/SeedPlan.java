package dev.assay.cli.project;

import dev.assay.api.batches.SeedState;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.cli.shell.Shell;
import dev.assay.client.ApiClient;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.sandbox.LocalCompiler;
import dev.assay.sandbox.SeedContracts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A project's selected seeds, held against what the stack has.
 *
 * @param project with a contract for each of them that had none
 */
record SeedPlan(Project project, List<Seed> seeds) {
    record Seed(SeedFile source, Plan.Action action, boolean registered) {
        String dataset() {
            return source.dataset();
        }
    }

    /** A seed, as {@code --json} shows it. */
    public record Step(String dataset, String file, Plan.Action action) {}

    static SeedPlan of(Shell shell, Path folder, Project project) throws IOException {
        List<SeedFile> files = SeedFile.allIn(project, folder);
        if (!files.isEmpty() && project.select() != null) {
            files = SeedFile.allIn(LocalCompiler.compile(project).written(), folder);
        }
        if (files.isEmpty()) {
            return new SeedPlan(project, List.of());
        }
        ProjectContracts contracts = new ProjectContracts(project);
        List<Project.File> all = new ArrayList<>(project.files());
        List<Seed> seeds = new ArrayList<>();
        List<Project.Seed> declared = new ArrayList<>();
        for (SeedFile file : files) {
            SeedState state = stateOf(shell.api(), file.dataset());
            state.refusal(file.dataset()).ifPresent(why -> {
                throw file.refusal(why + " Nothing was applied.");
            });
            String sha256 = file.sha256();
            if (contracts.lack(file.dataset())) {
                contractFor(file, sha256, state).ifPresent(all::add);
            }
            Plan.Action ifOther = state.newestBatch() != null ? Plan.Action.UPDATE : Plan.Action.CREATE;
            boolean published = sha256.equals(state.sha256());
            seeds.add(new Seed(file, published ? Plan.Action.UNCHANGED : ifOther, state.registered()));
            SeedState last = contracts
                    .formerNameOf(file.dataset())
                    .filter(any -> !state.registered())
                    .map(former -> stateOf(shell.api(), former))
                    .orElse(state);
            declared.add(new Project.Seed(file.dataset(), published ? null : last.newestBatch()));
        }
        return new SeedPlan(project.with(all).seeding(declared), seeds);
    }

    /** Empty where someone has registered a contract of their own, which a guess must not replace. */
    private static Optional<Project.File> contractFor(SeedFile file, String sha256, SeedState state)
            throws IOException {
        String last = state.inferredContract();
        if (last == null) {
            return state.registered() ? Optional.empty() : Optional.of(file.inferContract(Optional.empty()));
        }
        String path = SeedContracts.pathOf(file.dataset());
        return Optional.of(
                last.contains(sha256)
                        ? new Project.File(path, last)
                        : file.inferContract(ContractReader.read(path, last)
                                .contract()
                                .flatMap(contract -> contract.dataset(file.dataset()))));
    }

    private static SeedState stateOf(ApiClient api, String dataset) {
        try {
            return api.ingest().seedState(dataset);
        } catch (AssayException e) {
            if (e.code() != ErrorCode.UNKNOWN_DATASET && e.code() != ErrorCode.RENAMED) {
                throw e;
            }
            return SeedState.NONE;
        }
    }

    List<Seed> toLoad() {
        return seeds.stream()
                .filter(seed -> seed.action() != Plan.Action.UNCHANGED)
                .toList();
    }

    List<Step> steps() {
        return seeds.stream()
                .map(seed -> new Step(seed.dataset(), seed.source().path(), seed.action()))
                .toList();
    }

    List<String> lines() {
        return steps().stream()
                .map(step -> "%-9s  seed %s (%s)"
                        .formatted(
                                step.action() == Plan.Action.UNCHANGED ? "unchanged" : "load",
                                step.dataset(),
                                step.file()))
                .toList();
    }
}
