package dev.assay.registry.access;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.api.registry.Proposal;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.read.ContractReader;
import dev.assay.engine.Engine;
import dev.assay.quality.TableRules;
import dev.assay.registry.state.DatasetMarks;
import dev.assay.registry.state.Registry;

/** Keeps a developer from learning personal or unchecked values by trying a contract on the stored rows. */
public record DeveloperScope(Caller caller, Registry production, Engine engine) {
    /** Even a count of the rows that break a rule gives a value away, one guess at a time. */
    public boolean mayTry(Proposal proposal) {
        if (caller.role() != AccessRole.DEVELOPER) {
            return true;
        }
        Contract contract = ContractReader.readStored("contract", proposal.source());
        return new DatasetMarks(production).of(proposal.dataset()).isEmpty()
                && contract.dataset(proposal.dataset()).stream()
                        .flatMap(dataset -> TableRules.ofDataset(contract, dataset).otherTables(engine).stream())
                        .allMatch(caller::mayRead);
    }
}
