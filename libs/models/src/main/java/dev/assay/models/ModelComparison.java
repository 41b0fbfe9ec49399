package dev.assay.models;

import dev.assay.api.maintenance.Verification;
import dev.assay.api.maintenance.Verification.Subject;
import dev.assay.api.registry.Model;
import dev.assay.core.Cancellation;
import dev.assay.core.Folders;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Inspector;
import dev.assay.engine.Select;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.engine.duckdb.DuckTypes;
import dev.assay.tables.Lake;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/**
 * Tells a wrong table from SQL that leaves its answer open, as a tie under LIMIT or a string_agg with no order does.
 * Where a table differs from its rebuild, the SQL is run on the same rows in two other orders, and the columns that
 * change with the order are left out.
 */
record ModelComparison(Model model, ModelInputs inputs, EngineSettings settings, Cancellation cancellation) {

    Verification of(PlannedFiles stored, PlannedFiles rebuilt) {
        TableName table = model.table();
        if (!Set.copyOf(DuckTypes.columns(stored.schema())).equals(Set.copyOf(DuckTypes.columns(rebuilt.schema())))) {
            return Verification.differs(table, Subject.ROWS, "a rebuild has other columns");
        }
        if (compare(stored, rebuilt, Set.of()).isEmpty()) {
            return Verification.ok(table, Subject.ROWS);
        }
        Path folder = Folders.create(settings.scratch().resolve("verify-" + UUID.randomUUID()));
        try {
            List<PlannedFiles> others = List.of(reordered(folder, "ASC"), reordered(folder, "DESC"));
            Set<String> open = new TreeSet<>();
            others.forEach(other -> compare(other, rebuilt, Set.of()).ifPresent(found -> open.addAll(found.columns())));
            String why = "its SQL gives other values for the same rows in another order";
            if (others.stream().anyMatch(other -> compare(other, rebuilt, open).isPresent())) {
                return Verification.skipped(table, Subject.ROWS, why);
            }
            return compare(stored, rebuilt, open)
                    .map(found -> Verification.differs(table, Subject.ROWS, found.inWords()))
                    .orElseGet(() -> Verification.skipped(
                            table, Subject.ROWS, "it is equal but for " + String.join(", ", open) + ", where " + why));
        } finally {
            Folders.deleteTree(folder);
        }
    }

    private PlannedFiles reordered(Path folder, String direction) {
        Lake scratch = Lake.temporary(folder.resolve(direction));
        for (Model.Input input : model.inputs()) {
            try (TableTransaction transaction = scratch.begin(input.table())) {
                String sql = "FROM %s.\"%s\" assay_row ORDER BY hash(assay_row) %s"
                        .formatted(input.table().layer().label(), input.table().name(), direction);
                PlannedFiles rows = inputs.get(input.name()).files();
                engine().stageModel(Select.of(sql, Map.of(input.table(), rows)), transaction, cancellation);
                transaction.replaceAllRows();
                transaction.publish(Map.of());
            }
        }
        Model withoutRules = new Model(model.table(), model.file(), model.sql(), model.inputs(), model.views(), null);
        try (TableTransaction transaction = scratch.begin(model.table())) {
            new ModelRun(
                            engine(),
                            withoutRules,
                            ModelContract.of(model),
                            ModelInputs.newest(withoutRules, scratch::find, ModelInputs.Standing.PUBLISHED))
                    .stageWhole(transaction, cancellation);
            transaction.publish(Map.of());
            return transaction.published().files();
        }
    }

    private Optional<Inspector.Difference> compare(PlannedFiles stored, PlannedFiles rebuilt, Set<String> ignored) {
        return engine().inspector(cancellation).compare(stored, rebuilt, ignored, Inspector.Floats.NEARLY);
    }

    /** A cluster cannot reach this machine's scratch. */
    private Engine engine() {
        return new DuckDbEngine(settings);
    }
}
