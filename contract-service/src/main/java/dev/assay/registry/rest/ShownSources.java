package dev.assay.registry.rest;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.Model;
import dev.assay.contracts.read.ContractReader;
import dev.assay.registry.state.StoredContract;

/** A contract's variable may hold a secret, so only the services get the values with its text. */
record ShownSources(Caller caller) {

    ContractVersion of(StoredContract contract) {
        ContractVersion stored = contract.stored();
        return new ContractVersion(
                stored.id(),
                stored.version(),
                stored.revision(),
                stored.state(),
                stored.publishedAt(),
                stored.file(),
                shown(stored.source()),
                stored.renamed());
    }

    Model of(Model model) {
        return model.withSource(this::shown);
    }

    private String shown(String source) {
        return caller.role() == AccessRole.SERVICE ? source : ContractReader.withoutVariables(source);
    }
}
