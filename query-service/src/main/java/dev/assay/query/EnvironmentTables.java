package dev.assay.query;

import dev.assay.api.environments.OpenEnvironment;
import dev.assay.api.environments.Trial;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.models.TrialTables;
import dev.assay.tables.Lake;
import dev.assay.tables.TableVersion;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** The versions that a query in an environment reads. */
record EnvironmentTables(Lake lake, OpenEnvironment environment) {
    /** Beside a table of the environment's, production's are as they were when that was built, so that the two agree. */
    Map<TableName, TableVersion> findAll(Collection<TableName> tables) {
        Trial trial = environment.trial();
        if (tables.stream()
                .noneMatch(table ->
                        trial.tables().contains(table) || trial.formerNames().containsKey(table))) {
            return lake.findAll(tables);
        }
        TrialTables overlay = overlay();
        Map<TableName, TableVersion> found = new HashMap<>();
        for (TableName table : tables) {
            overlay.find(table).ifPresent(version -> found.put(table, version));
            if (!found.containsKey(table) && trial.tables().contains(table)) {
                throw new AssayException(
                        ErrorCode.UNKNOWN_TABLE,
                        table + " was not built in the environment " + environment.name() + ": "
                                + trial.troubles().getOrDefault(table, "it has no data"));
            }
        }
        return found;
    }

    TrialTables overlay() {
        return new TrialTables(lake, lake.environment(environment.trial().id()), environment.trial());
    }
}
