package dev.assay.models;

import dev.assay.api.checks.Check;
import dev.assay.api.registry.Model;
import dev.assay.core.AssayException;
import dev.assay.core.TableName;
import dev.assay.engine.Gauges;
import dev.assay.engine.Scope;
import dev.assay.tables.InputSnapshot;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableVersion;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The gates that every model has, on inputs that have no batch yet or could not be levelled. */
record InputChecks(Model model, ModelInputs inputs, Scope scope, Gauges gauges) {
    private static final String EMPTY = "emptyInput";
    private static final String UNEVEN = "unevenInputs";

    /** @param stamps those of the version that is being built */
    List<Check> run(Optional<TableVersion> published, Map<Stamp, String> stamps) {
        List<Check> checks = new ArrayList<>();
        if (!inputs.unloaded().isEmpty()) {
            String names = inputs.unloaded().stream().map(TableName::toString).collect(Collectors.joining(", "));
            boolean blanks = published
                            .filter(table -> table.rows() > 0 && !hasPassed(table, stamps))
                            .isPresent()
                    && ignoresEveryRow();
            checks.add(
                    blanks
                            ? failed(
                                    EMPTY,
                                    Check.Severity.ERROR,
                                    names + " has no batch yet, and without one no row of any input reaches the result."
                                            + " Load it, or make the join a LEFT JOIN")
                            : failed(EMPTY, Check.Severity.INFO, names + " has no batch yet, and was read as empty"));
        }
        inputs.uneven().stream()
                .findFirst()
                .ifPresent(difference -> checks.add(failed(
                        UNEVEN,
                        Check.Severity.WARNING,
                        difference + ", so their figures may not add up. Read both through one scheduled model")));
        return checks;
    }

    private boolean hasPassed(TableVersion published, Map<Stamp, String> stamps) {
        return published.agreesOn(Stamp.SQL_SHA256, stamps)
                && InputSnapshot.of(published).stream()
                        .map(InputSnapshot::table)
                        .toList()
                        .equals(inputs.snapshots().stream()
                                .map(InputSnapshot::table)
                                .toList());
    }

    /** Counting the result would not show it: a total over an inner join with an empty table still has its one row. */
    private boolean ignoresEveryRow() {
        Map<TableName, PlannedFiles> emptied = new TreeMap<>(scope.tables());
        emptied.replaceAll((name, files) -> PlannedFiles.none(files.schema()));
        Optional<BigDecimal> ofNothing = checksum(emptied);
        return ofNothing.isPresent() && ofNothing.equals(checksum(scope.tables()));
    }

    /** Empty if the SQL fails on these rows. */
    private Optional<BigDecimal> checksum(Map<TableName, PlannedFiles> tables) {
        TableName result = new TableName(model.table().layer(), "assay_result");
        List<Model.View> views = new ArrayList<>(scope.views());
        views.add(new Model.View(result, model.sql(), List.copyOf(tables.keySet())));
        try {
            return gauges.query(
                    "SELECT coalesce(sum(hash(assay_result)), 0) FROM " + result, new Scope(tables, views, null));
        } catch (AssayException e) {
            e.usersFault(); // Throws if the engine is at fault.
            return Optional.empty();
        }
    }

    private static Check failed(String name, Check.Severity severity, String detail) {
        return new Check(name, severity, Check.Status.FAILED, null, "none", detail, null);
    }
}
