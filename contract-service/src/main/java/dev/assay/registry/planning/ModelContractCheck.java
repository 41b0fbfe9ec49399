package dev.assay.registry.planning;

import dev.assay.contracts.model.Constraints;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.contracts.model.ServiceLevel;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.read.ContractLines;
import dev.assay.core.Finding;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.models.DeclaredShape;
import dev.assay.models.ModelContract;
import dev.assay.quality.Candidate;
import dev.assay.quality.TableRules;
import dev.assay.registry.state.StoredContract;
import dev.assay.registry.state.StoredModel;
import dev.assay.tables.PlannedFiles;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.Schema;

/** Holds a model's result against its own contract, and proves that the contract's gates would run. */
record ModelContractCheck(StoredModel model, StoredContract stored, Dataset dataset, List<Finding> findings) {

    /** The table's columns; empty if the result does not match. */
    Optional<Schema> shape(Schema result) {
        DeclaredShape declared = new DeclaredShape(dataset);
        List<DeclaredShape.Mismatch> mismatches = declared.mismatches(result);
        mismatches.forEach(mismatch -> add(
                Finding.Severity.ERROR,
                lines().ofColumn(mismatch.column()),
                model.file() + " does not match its contract. " + mismatch.cause()));
        List<String> more = declared.undeclared(result);
        if (mismatches.isEmpty() && !more.isEmpty() && !dataset.columns().isEmpty()) {
            add(
                    dataset.load().onNewColumn() == LoadSettings.OnNewColumn.BLOCK
                            ? Finding.Severity.ERROR
                            : Finding.Severity.WARNING,
                    lines().ofDataset(),
                    model.file() + " also gives " + String.join(", ", more)
                            + ", which the contract does not promise. Declare or drop "
                            + (more.size() == 1 ? "it." : "them."));
        }
        return mismatches.isEmpty()
                ? Optional.of(ModelContract.isView(dataset) ? result : declared.table(result))
                : Optional.empty();
    }

    /** @param others the empty table that a name in a rule stands for */
    void gates(Engine engine, Schema table, Function<TableName, PlannedFiles> others) {
        TableRules rules = TableRules.ofModel(model.table(), dataset);
        PlannedFiles own = PlannedFiles.none(table);
        findings.addAll(RuleFindings.of(
                stored.stored().file(),
                stored.stored().source(),
                dataset,
                rules.defects(engine, new Candidate(own, Optional.of(own), others, List.of()))));
        if (dataset.isPersonal()) {
            add(
                    Finding.Severity.NOT_ENFORCED,
                    lines().ofDataset(),
                    "A model's column is personal by what it is made from. pii, mask and subject have no effect here; set them in the dataset's contract.");
        }
        if (!dataset.foreignKeys().isEmpty()) {
            add(
                    Finding.Severity.NOT_ENFORCED,
                    lines().ofDataset(),
                    "A model has no quarantine for orphans, so its foreign keys are not checked. Count the orphans in a SQL rule.");
        }
        if (!ModelContract.isView(dataset)) {
            return;
        }
        if (dataset.load().expectedBy() != null
                || stored.contract().serviceLevels().stream()
                        .anyMatch(level -> level.property().equals(ServiceLevel.FRESHNESS))) {
            add(
                    Finding.Severity.NOT_ENFORCED,
                    lines().ofDataset(),
                    "A view is as fresh as its tables, and a promise of freshness on it is not watched. Put that on them, or on a model that reads it.");
        }
        if (model.table().layer() != Layer.SILVER) {
            add(
                    Finding.Severity.ERROR,
                    lines().ofSetting(Setting.MATERIALIZED),
                    "Only a model in silver/ can be a view. Make it a table, with `serve: false` if BI tools should not see it.");
        } else if (!rules.rules().isEmpty()
                || dataset.columns().stream()
                        .anyMatch(column ->
                                column.required() || !column.constraints().equals(Constraints.NONE))) {
            add(
                    Finding.Severity.NOT_ENFORCED,
                    lines().ofSetting(Setting.MATERIALIZED),
                    "A view is never published, so nothing but its columns' names and types is checked. Make it a table to have its rules run.");
        }
    }

    private ContractLines lines() {
        return ContractLines.of(stored.stored().source(), dataset.name());
    }

    private void add(Finding.Severity severity, int line, String message) {
        findings.add(new Finding(severity, stored.stored().file(), line, message));
    }
}
