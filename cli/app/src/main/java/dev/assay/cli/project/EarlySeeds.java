package dev.assay.cli.project;

import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.TableDirectory;
import dev.assay.cli.project.SeedPlan.Seed;
import dev.assay.client.ApiClient;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.sandbox.SeedContracts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds the seeds that must be loaded before their project is registered. Only so is a published model that begins to
 * read a new seed, or a seed's new column, tried on those values.
 */
final class EarlySeeds {
    private final ApiClient api;
    private final SeedPlan plan;
    private final ProjectContracts contracts;

    EarlySeeds(ApiClient api, SeedPlan plan) {
        this.api = api;
        this.plan = plan;
        this.contracts = new ProjectContracts(plan.project());
    }

    /** Registers the contracts of those that are new. There are none if the project's files are refused. */
    List<Seed> prepare() throws IOException {
        List<Seed> early = new ArrayList<>();
        for (Seed seed : plan.toLoad()) {
            if (changesShapeAndFits(seed)) {
                early.add(seed);
            }
        }
        TableDirectory registered = api.registry().directory();
        List<Seed> fresh =
                plan.toLoad().stream().filter(seed -> isNew(seed, registered)).toList();
        if (early.isEmpty() && (fresh.isEmpty() || registered.entries().isEmpty())) {
            return List.of();
        }
        try {
            boolean changesAModel = api.registry().rehearse(plan.project()).models().stream()
                    .anyMatch(model -> registered.find(model.table()).isPresent());
            if (changesAModel && !fresh.isEmpty()) {
                api.registry()
                        .apply(new Project(fresh.stream()
                                .map(seed -> contracts
                                        .of(seed.dataset())
                                        .orElseThrow()
                                        .file())
                                .distinct()
                                .toList()));
                early.addAll(fresh);
            }
            return early;
        } catch (AssayException e) {
            if (e.code() != ErrorCode.PROJECT_REFUSED) {
                throw e;
            }
            // The apply says why, or gets by with the usual order.
            return List.of();
        }
    }

    /** So that registering its contract changes no table that there is. */
    private boolean isNew(Seed seed, TableDirectory registered) {
        return contracts
                .of(seed.dataset())
                .filter(defined -> defined.contract().datasets().stream()
                        .allMatch(dataset -> registered
                                .find(TableName.bronze(dataset.name()))
                                .isEmpty()))
                .isPresent();
    }

    /** Bronze keeps the columns that the registered contract lacks. Personal ones must not come before their marks. */
    boolean changesShapeAndFits(Seed seed) throws IOException {
        Optional<Dataset> next = contracts.of(seed.dataset()).map(ProjectContracts.Defined::dataset);
        Optional<Contract> registered = seed.registered() ? newestContract(seed.dataset()) : Optional.empty();
        Optional<Dataset> now = registered.flatMap(contract -> contract.dataset(seed.dataset()));
        return next.isPresent()
                && now.isPresent()
                && !next.get().isPersonal()
                && next.get().read().equals(now.get().read())
                && !next.get().columns().equals(now.get().columns())
                && SeedContracts.fits(
                        seed.source().file(),
                        now.get(),
                        registered.orElseThrow().version());
    }

    /** Empty for a developer too, who may plan but not read contracts. */
    private Optional<Contract> newestContract(String dataset) {
        try {
            DatasetEntry entry = api.registry().dataset(dataset);
            return entry.liveMajors().stream()
                    .reduce((older, newer) -> newer)
                    .map(major -> api.registry().version(entry.contract(), major.version()))
                    .flatMap(stored ->
                            ContractReader.read(stored.file(), stored.source()).contract());
        } catch (AssayException e) {
            if (e.code() != ErrorCode.FORBIDDEN) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
