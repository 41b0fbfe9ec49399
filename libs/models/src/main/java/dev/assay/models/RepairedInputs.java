package dev.assay.models;

import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.api.lineage.BatchSet;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.Inspector;
import dev.assay.quality.TableRule;
import dev.assay.quality.TableRules;
import dev.assay.stored.BatchFormats;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Spares a model its rules about {@code {previous}} where its inputs have only been repaired: a batch was taken out, or
 * they were built again to the same effect. Such a rule would keep a reverted batch in the model, and judge later ones by it.
 */
record RepairedInputs(
        Function<TableName, Optional<TableVersion>> tables,
        Engine engine,
        TableTransaction transaction,
        ModelInputs inputs,
        Cancellation cancellation) {

    /** The checks, with those of such rules accepted if that is so. */
    List<Check> excuse(
            List<Check> checks, Optional<TableVersion> published, Dataset contract, Map<Stamp, String> stamps) {
        TableRules rules = TableRules.ofModel(transaction.name(), contract);
        List<TableRule> others = rules.forRebuild().rules();
        List<String> comparing = rules.rules().stream()
                .filter(rule -> !others.contains(rule))
                .map(TableRule::name)
                .toList();
        if (checks.stream().noneMatch(check -> check.blocks() && comparing.contains(check.name()))) {
            return checks;
        }
        return published
                .filter(base -> base.agreesOn(Stamp.SQL_SHA256, stamps))
                .flatMap(this::repair)
                .map(why -> checks.stream()
                        .map(check -> check.under(new Acceptance(comparing, why)))
                        .toList())
                .orElse(checks);
    }

    /** Empty if a batch or another model's SQL is new since that version, or that cannot be told. */
    private Optional<String> repair(TableVersion published) {
        Map<TableName, Long> before = new HashMap<>();
        Origin.of(published, inputs.renamed).forEach(origin -> before.put(origin.table(), origin.snapshotId()));
        boolean takenOut = false;
        for (Origin origin : inputs.origins(false)) {
            Optional<TableHistory> history = tables.apply(origin.table()).map(TableHistory::new);
            Long then = before.get(origin.table());
            if (then != null && then == origin.snapshotId()) {
                continue;
            }
            TableVersion now =
                    history.flatMap(all -> all.find(origin.snapshotId())).orElse(null);
            TableVersion old =
                    then == null ? null : history.flatMap(all -> all.find(then)).orElse(null);
            if (now == null
                    || old == null
                    || !now.ofSnapshot(Stamp.SQL_SHA256).equals(old.ofSnapshot(Stamp.SQL_SHA256))
                    || !batchesOf(old).containsAll(batchesOf(now))) {
                return Optional.empty();
            }
            takenOut |= !batchesOf(now).equals(batchesOf(old));
        }
        if (takenOut) {
            return Optional.of("a batch was taken out, and none came");
        }
        return hasSameRows(published.files())
                ? Optional.of("no batch came, and no value has changed")
                : Optional.empty();
    }

    private boolean hasSameRows(PlannedFiles published) {
        PlannedFiles next = transaction.candidateFiles();
        return next.schema().columns().containsAll(published.schema().columns())
                && engine.inspector(cancellation)
                        .compare(
                                published,
                                new PlannedFiles(published.schema(), next.data(), next.positionDeletes()),
                                Set.of(),
                                Inspector.Floats.EXACT)
                        .isEmpty();
    }

    static BatchSet batchesOf(TableVersion version) {
        return version.ofSnapshot(Stamp.BATCHES)
                .map(BatchFormats.BATCH_SET::read)
                .orElse(BatchSet.EMPTY);
    }
}
