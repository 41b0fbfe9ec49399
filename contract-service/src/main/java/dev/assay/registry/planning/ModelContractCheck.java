package dev.assay.registry.planning;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.ForeignKey;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.contracts.model.ServiceLevel;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.read.ContractLines;
import dev.assay.core.AssayException;
import dev.assay.core.ColumnNames;
import dev.assay.core.Finding;
import dev.assay.core.Suggestions;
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
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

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
        PlannedFiles own = PlannedFiles.none(table);
        if (!foreignKeysLeadToColumns(name -> name.equals(model.table()) ? own : others.apply(name))) {
            return;
        }
        TableRules rules = TableRules.ofModel(model.table(), dataset);
        findings.addAll(RuleFindings.of(
                stored.stored().file(),
                stored.stored().source(),
                dataset,
                rules.defects(engine, new Candidate(own, Optional.of(own), others, List.of()))));
        if (dataset.table().history()
                && Stream.of(ColumnNames.VALID_FROM, ColumnNames.VALID_TO)
                        .anyMatch(name -> table.asStruct().caseInsensitiveField(name) != null)) {
            add(
                    Finding.Severity.ERROR,
                    lines().ofSetting(Setting.HISTORY),
                    "Its history adds _valid_from and _valid_to, and " + model.file()
                            + " has such a column too. Give that another name with AS.");
        }
        if (dataset.isPersonal()) {
            add(
                    Finding.Severity.NOT_ENFORCED,
                    lines().ofDataset(),
                    "A model's column is personal by what it is made from. pii, mask and subject have no effect here; set them in the dataset's contract.");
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
    }

    private boolean foreignKeysLeadToColumns(Function<TableName, PlannedFiles> tables) {
        int earlier = findings.size();
        for (ForeignKey key : dataset.foreignKeys()) {
            ModelContract.parentOf(key, dataset, model.overlay())
                    .flatMap(parent -> objection(key, parent, tables))
                    .ifPresent(why -> add(
                            Finding.Severity.ERROR,
                            lines().ofColumn(key.columns().get(0)),
                            "The foreign key from " + key + " cannot be checked. " + why));
        }
        return findings.size() == earlier;
    }

    private static Optional<String> objection(
            ForeignKey key, TableName parent, Function<TableName, PlannedFiles> tables) {
        try {
            List<String> columns = tables.apply(parent).schema().columns().stream()
                    .map(NestedField::name)
                    .toList();
            return key.targetColumns().stream()
                    .filter(target -> columns.stream().noneMatch(target::equalsIgnoreCase))
                    .findFirst()
                    .map(target -> parent + " has no column " + target + "." + Suggestions.didYouMean(target, columns));
        } catch (AssayException e) {
            return Optional.of(e.usersFault());
        }
    }

    private ContractLines lines() {
        return ContractLines.of(stored.stored().source(), dataset.name());
    }

    private void add(Finding.Severity severity, int line, String message) {
        findings.add(new Finding(severity, stored.stored().file(), line, message));
    }
}
