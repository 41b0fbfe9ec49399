package dev.assay.registry.planning;

import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.ModelOverlay;
import dev.assay.api.registry.Plan;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.read.ContractLines;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.models.ModelHistory;
import dev.assay.registry.lineage.Analyses;
import dev.assay.registry.lineage.PersonalColumns;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.ModelHistories;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Registers the history of each model that asks for one, as a model that has no files of its own. */
final class HistorySteps {
    private static final ModelOverlay.Settings ON_DUCKDB =
            new ModelOverlay.Settings(null, null, TableSettings.EngineName.DUCKDB.label(), null, null);

    private final Edit edit;
    private final List<Finding> findings;
    private final List<Plan.Step> steps = new ArrayList<>();
    private final List<StoredModel> ended = new ArrayList<>();

    HistorySteps(Edit edit, List<Finding> findings) {
        this.edit = edit;
        this.findings = findings;
    }

    List<Plan.Step> steps() {
        return steps;
    }

    /** @param tables the models that the project has files of */
    void add(List<TableName> tables, Registry before) {
        Registry registry = edit.registry();
        for (StoredModel model :
                tables.stream().flatMap(table -> registry.model(table).stream()).toList()) {
            TableName owner = before.model(model.table())
                    .map(old -> old.overlay().historyOf())
                    .orElse(null);
            if (owner != null) {
                findings.add(Finding.error(
                        model.file(),
                        0,
                        model.table() + " is the history of " + owner + ". Give this model another name."));
            } else if (registry.declaredBy(model)
                    .filter(own -> own.table().history())
                    .isPresent()) {
                keep(model, registry);
            } else {
                new ModelHistories(registry).of(model.table()).ifPresent(this::end);
            }
        }
    }

    /** Of those that the project switches off. */
    void checkReaders() {
        for (StoredModel history : ended) {
            List<String> readers = Stream.concat(
                            edit.registry().models().stream()
                                    .filter(model -> model.dependencies().contains(history.table()))
                                    .map(model -> "the model " + model.table()),
                            edit.registry().consumers().stream()
                                    .filter(consumer -> consumer.reads().contains(history.table()))
                                    .map(consumer -> "the consumer " + consumer.name()))
                    .toList();
            if (!readers.isEmpty()) {
                findings.add(Finding.error(
                        history.file(),
                        0,
                        history.table() + " is read by " + String.join(", ", readers)
                                + ". Keep `history: true`, or change that first."));
            }
        }
    }

    /** Of every model, since a dataset may have become personal above it. */
    void checkPersonalData(Analyses analyses) {
        Registry registry = edit.registry();
        PersonalColumns personal = new PersonalColumns(registry, analyses);
        for (StoredModel model : registry.models()) {
            new ModelHistories(registry)
                    .storedFor(model)
                    .filter(any -> personal.of(model.table()).isPresent())
                    .ifPresent(history -> refuse(
                            model,
                            registry,
                            "%s would be built from personal data, which no erasure could take out of %s. Set `history: true` on the dataset instead, which an erasure reaches. If %2$s has rows already, first apply the model without history, and run `assay remove model %2$s --purge`."
                                    .formatted(model.table(), history)));
        }
    }

    private void keep(StoredModel model, Registry registry) {
        TableName table = ModelHistory.tableOf(model.table()).orElse(null);
        if (table == null) {
            refuse(model, registry, "The model's name leaves no room for _history. Shorten it to 55 characters.");
            return;
        }
        Optional<StoredModel> old = registry.model(table);
        if (old.filter(other -> other.overlay().historyOf() == null).isPresent()) {
            refuse(
                    model,
                    registry,
                    "Its history needs the name " + table + ", which a model has. Rename the one or the other.");
            return;
        }
        edit.put(new StoredModel(
                table,
                model.file(),
                ModelHistory.sqlOf(model.table()),
                List.of(model.table()),
                null,
                new ModelOverlay(ON_DUCKDB, false, List.of(), model.table())));
        if (old.isEmpty()) {
            edit.log(table, "created", "the history of " + model.table());
            steps.add(new Plan.Step(
                    table.toString(),
                    Plan.Action.CREATE,
                    null,
                    null,
                    List.of("It is the history of " + model.table() + ".")));
        }
    }

    private void end(StoredModel history) {
        edit.remove(history);
        edit.log(history.table(), "removed", "its model has no history any more");
        ended.add(history);
        steps.add(new Plan.Step(
                history.table().toString(),
                Plan.Action.UPDATE,
                null,
                null,
                List.of("It is switched off. Its rows are kept, and come back with `history: true`.")));
    }

    private void refuse(StoredModel model, Registry registry, String message) {
        ContractVersion contract = registry.contractOf(model).orElseThrow().stored();
        String name = registry.declaredBy(model).orElseThrow().name();
        findings.add(Finding.error(
                contract.file(), ContractLines.of(contract.source(), name).ofSetting(Setting.HISTORY), message));
    }
}
