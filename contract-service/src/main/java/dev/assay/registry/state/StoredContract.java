package dev.assay.registry.state;

import dev.assay.api.registry.ContractVersion;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Version;

/** A version of a contract: its text, and what that says. */
public record StoredContract(ContractVersion stored, Contract contract) {
    /** The state in which a contract comes into force. */
    public static ContractVersion.State stateOf(Contract contract) {
        return contract.status() == Contract.Status.DRAFT
                ? ContractVersion.State.DRAFT
                : ContractVersion.State.PUBLISHED;
    }

    public String id() {
        return stored.id();
    }

    public Version version() {
        return contract.version();
    }

    public boolean is(ContractVersion.State state) {
        return stored.state() == state;
    }

    /** Whether it binds its author: a draft and a version in review may still be replaced. */
    public boolean isFinal() {
        return is(ContractVersion.State.PUBLISHED) || is(ContractVersion.State.ARCHIVED);
    }

    public StoredContract as(ContractVersion.State state, long revision) {
        return new StoredContract(
                new ContractVersion(
                        stored.id(),
                        stored.version(),
                        revision,
                        state,
                        stored.publishedAt(),
                        stored.file(),
                        stored.source()),
                contract);
    }
}
