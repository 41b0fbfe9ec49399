package dev.assay.registry.state;

import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.Rename;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.ForeignKey;
import dev.assay.contracts.model.Version;
import dev.assay.kit.registry.RegistryClient;
import java.util.Map;
import java.util.TreeMap;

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
                        stored.source(),
                        stored.renamed()),
                contract);
    }

    /** Whether it describes the dataset, or has a foreign key to it. */
    public boolean names(String dataset) {
        return contract.dataset(dataset).isPresent()
                || contract.datasets().stream()
                        .flatMap(own -> own.enforcedKeys().stream())
                        .map(ForeignKey::parent)
                        .anyMatch(dataset::equals);
    }

    /** Its text stays, and is read with the new name from this revision on. */
    public StoredContract following(Rename dataset) {
        Map<String, String> names = new TreeMap<>(stored.renamed());
        if (!names.containsValue(dataset.oldName())) {
            names.put(dataset.oldName(), dataset.oldName());
        }
        names.replaceAll((written, now) -> now.equals(dataset.oldName()) ? dataset.newName() : now);
        ContractVersion next = new ContractVersion(
                stored.id(),
                stored.version(),
                dataset.revision(),
                stored.state(),
                stored.publishedAt(),
                stored.file(),
                stored.source(),
                names);
        return new StoredContract(next, RegistryClient.read(next));
    }
}
