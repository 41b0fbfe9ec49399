package dev.assay.registry.planning;

import dev.assay.api.registry.ContractVersion;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.read.ContractLines;
import dev.assay.core.Finding;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks that the models of each {@code publishGroup} can be published in one step. */
record GroupChecks(Registry registry) {
    List<Finding> check() {
        Map<String, StoredModel> firsts = new HashMap<>();
        List<Finding> findings = new ArrayList<>();
        for (StoredModel model : registry.models()) {
            registry.groupOf(model)
                    .ifPresent(group -> objection(model, firsts.computeIfAbsent(group, any -> model))
                            .ifPresent(why -> findings.add(refusal(
                                    model, model.table() + " cannot be in the publishGroup " + group + ": " + why))));
        }
        return findings;
    }

    private Finding refusal(StoredModel model, String message) {
        if (model.overlay().inherited().publishGroup() != null) {
            return Finding.error(model.file(), 0, message + " It has that group from its folder, in assay.yaml.");
        }
        ContractVersion contract = registry.contractOf(model).orElseThrow().stored();
        String name = registry.datasetOf(model).orElseThrow().name();
        return Finding.error(
                contract.file(), ContractLines.of(contract.source(), name).ofSetting(Setting.PUBLISH_GROUP), message);
    }

    private Optional<String> objection(StoredModel model, StoredModel other) {
        if (registry.isView(model)) {
            return Optional.of("a view is never published. Put its tables there.");
        }
        if (model.table().layer().holdsModels() != other.table().layer().holdsModels()) {
            return Optional.of(
                    other.table() + " is in it, and silver is published before gold. Give each its own group.");
        }
        return scheduleOf(model).equals(scheduleOf(other))
                ? Optional.empty()
                : Optional.of(other.table()
                        + " is in it, and is built at other times. Give them the same schedule, or none.");
    }

    private Optional<String> scheduleOf(StoredModel model) {
        return registry.datasetOf(model).map(dataset -> dataset.table().schedule());
    }
}
