package dev.assay.cli.project;

import dev.assay.api.registry.Project;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReader;
import dev.assay.project.FileRole;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** The contracts in a project's contracts/, by the datasets that they define. */
final class ProjectContracts {
    private final Map<String, Defined> newest = new HashMap<>();
    private boolean allRead = true;

    record Defined(Project.File file, Contract contract, Dataset dataset) {}

    ProjectContracts(Project project) {
        for (Project.File file :
                project.files().stream().filter(FileRole.CONTRACT::has).toList()) {
            Optional<Contract> read =
                    ContractReader.read(file.path(), file.content()).contract();
            allRead &= read.isPresent();
            read.ifPresent(contract -> contract.datasets()
                    .forEach(dataset -> newest.merge(
                            dataset.name(),
                            new Defined(file, contract, dataset),
                            BinaryOperator.maxBy(
                                    Comparator.comparing(each -> each.contract().version())))));
        }
    }

    Optional<Defined> of(String dataset) {
        return Optional.ofNullable(newest.get(dataset));
    }

    /** {@code renamedFrom} may give a layer too. */
    Optional<String> formerNameOf(String dataset) {
        return of(dataset)
                .map(defined -> defined.dataset().table().renamedFrom())
                .map(name -> name.replaceFirst(".*\\.", ""));
    }

    /** False while a contract has errors, since that may be the one. */
    boolean lack(String dataset) {
        return allRead && !newest.containsKey(dataset);
    }
}
