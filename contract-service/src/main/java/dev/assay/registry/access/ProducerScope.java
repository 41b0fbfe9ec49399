package dev.assay.registry.access;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.api.registry.Project;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.ForeignKey;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.quality.TableRules;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredContract;
import java.util.Optional;
import java.util.stream.Stream;

/** Holds a producer to the contracts of its own datasets. */
public record ProducerScope(Caller caller, Registry registry, Engine engine) {

    public void require(Project project) {
        if (caller.role() != AccessRole.PRODUCER) {
            return;
        }
        if (project.accept() != null) {
            throw caller.refusal("accept a failed check");
        }
        for (Project.File file : project.files()) {
            if (!file.path().startsWith("contracts/") && !file.path().startsWith("tests/")) {
                throw caller.refusal("apply " + file.path() + ", or anything but contracts");
            }
            if (file.path().startsWith("contracts/")) {
                ContractReader.read(file.path(), file.content()).contract().ifPresent(this::require);
            }
        }
    }

    private void require(Contract contract) {
        // A new major would deprecate whatever else has been published under this id.
        Stream.concat(
                        Stream.of(contract),
                        registry.versionsOf(contract.id()).stream().map(StoredContract::contract))
                .flatMap(version -> version.datasets().stream())
                .map(Dataset::name)
                .forEach(caller::requireFeed);
        // A rule's result shows in the run, so it could read out any table, and a foreign key could probe one.
        for (Dataset dataset : contract.datasets()) {
            Optional<Dataset> published = registry.majorsOf(dataset.name()).stream()
                    .map(registry::datasetOf)
                    .reduce((older, newer) -> newer);
            Stream.concat(
                            TableRules.ofDataset(contract, dataset).otherTables(engine).stream()
                                    .map(TableName::dataset),
                            dataset.enforcedKeys().stream()
                                    .filter(key -> published
                                            .filter(old -> old.enforcedKeys().contains(key))
                                            .isEmpty())
                                    .map(ForeignKey::parent))
                    .forEach(caller::requireFeed);
        }
    }
}
