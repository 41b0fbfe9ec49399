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
import java.util.function.Supplier;

/**
 * The versions that a query in an environment reads.
 *
 * @param opener gives the environment as it is now
 */
record EnvironmentTables(Lake lake, OpenEnvironment environment, Supplier<OpenEnvironment> opener) {
    static EnvironmentTables open(Lake lake, Supplier<OpenEnvironment> opener) {
        return new EnvironmentTables(lake, opener.get(), opener);
    }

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
                requireUnreplaced();
                throw new AssayException(
                        ErrorCode.UNKNOWN_TABLE,
                        table + " was not built in the environment " + environment.name() + ": "
                                + trial.troubles().getOrDefault(table, "it has no data"));
            }
        }
        return found;
    }

    /** Tables that an erasure or another apply has taken since it was opened look as if they were never built. */
    void requireUnreplaced() {
        if (!opener.get().trial().id().equals(environment.trial().id())) {
            throw new AssayException(
                    ErrorCode.INTERRUPTED,
                    "The tables of " + environment.name() + " were replaced while they were being read. Try again.");
        }
    }

    TrialTables overlay() {
        return new TrialTables(lake, lake.environment(environment.trial().id()), environment.trial());
    }
}
