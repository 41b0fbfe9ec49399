package dev.assay.api.environments;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.registry.Model;
import dev.assay.core.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tables that are built beside production, for an environment or before an apply. Once built they never change.
 *
 * @param id names their catalog and their folder
 * @param asOf the moment at which production is read; null until a first table has fixed it
 * @param tables those that are not to be read from production, even if their build has failed
 * @param formerNames production's name for each table that is being renamed
 * @param troubles why a model is blocked, or was not built
 */
public record Trial(
        String id,
        @Nullable Instant asOf,
        List<TableName> tables,
        Map<TableName, TableName> formerNames,
        Map<TableName, String> troubles) {
    public Trial(String id, @Nullable Instant asOf, List<TableName> tables, Map<TableName, TableName> formerNames) {
        this(id, asOf, tables, formerNames, Map.of());
    }

    public Trial after(List<ModelOutcome> builds) {
        Map<TableName, String> found = new TreeMap<>();
        builds.stream()
                .filter(model -> model.reason() != null)
                .forEach(model -> found.put(model.table(), model.status().label() + ", " + model.reason()));
        return new Trial(id, asOf, tables, formerNames, found);
    }

    /**
     * Asks a service to build its layers' part of one.
     *
     * @param models each after those that it reads
     * @param changed those of them whose own definitions differ from production's
     * @param stopped the models of silver that were not built
     * @param earlier a trial whose tables may be copied where nothing has changed since
     */
    public record Order(
            Trial trial,
            List<Model> models,
            List<TableName> changed,
            List<TableName> stopped,
            @Nullable String earlier,
            @Nullable Acceptance accept) {}

    /** @param alreadyStopped unchanged models that do not build on production either */
    public record Result(Trial trial, List<ModelOutcome> models, List<TableName> alreadyStopped) {}
}
