package dev.assay.models;

import dev.assay.api.maintenance.Verification;
import dev.assay.api.maintenance.Verification.Subject;
import dev.assay.api.registry.Model;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.maintenance.FileCheck;
import dev.assay.quality.TableRules;
import dev.assay.tables.InputSnapshot;
import dev.assay.tables.Lake;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Holds a model's table against its SQL, run on the versions of its inputs that it was built from, so that later
 * batches don't matter. If it is meant to follow its inputs, it is held against their newest versions too.
 */
public record ModelVerifier(Lake lake, Engine engine, EngineSettings settings, Cancellation cancellation) {

    /** Empty for a view, and for a model that was never built. It publishes nothing. */
    public List<Verification> verify(Model model) {
        FileCheck files = new FileCheck(lake, engine, cancellation);
        List<Verification> found = new ArrayList<>(files.verify(List.of(model.table())));
        if (found.isEmpty() || found.get(0).failed()) {
            return found;
        }
        try {
            found.add(rows(model));
        } catch (AssayException e) {
            cancellation.throwIfCancelled();
            List<Verification> damaged = files
                    .verify(model.inputs().stream().map(Model.Input::table).toList())
                    .stream()
                    .filter(Verification::failed)
                    .toList();
            found.addAll(damaged);
            found.add(damaged.isEmpty() ? rowsAgain(model) : skipped(model, "an input is damaged"));
        }
        return found;
    }

    /** An erasure or the upkeep may have deleted a file under the first try. */
    private Verification rowsAgain(Model model) {
        try {
            return rows(model);
        } catch (AssayException e) {
            if (e.code() != ErrorCode.SQL_INVALID && e.code() != ErrorCode.SQL_OVER_LIMIT) {
                throw e;
            }
            // The message may quote a value.
            return e.code() == ErrorCode.SQL_OVER_LIMIT
                    ? skipped(model, "its SQL fails now, with " + e.code())
                    : Verification.differs(
                            model.table(),
                            Verification.Subject.ROWS,
                            "its SQL fails now, and so will its next build, which says why");
        }
    }

    private Verification rows(Model model) {
        TableVersion table = lake.get(model.table());
        if (table.snapshotId().isEmpty()) {
            return skipped(model, "it has not been built");
        }
        if (ModelHistory.is(model)) {
            return skipped(model, "a history cannot be computed again");
        }
        Optional<String> volatility = ModelRun.volatility(model, engine, cancellation);
        if (volatility.isPresent()) {
            return skipped(model, "its SQL depends on the clock or on chance (" + volatility.get() + ")");
        }
        Verification asBuilt = asBuilt(model, table);
        boolean follows = Rollbacks.holding(table).isEmpty()
                && ModelContract.settings(model).schedule() == null;
        return asBuilt.failed() || !follows ? asBuilt : lag(model, table).orElse(asBuilt);
    }

    private Verification asBuilt(Model model, TableVersion table) {
        List<InputSnapshot> pinned = InputSnapshot.of(table);
        ModelInputs inputs;
        try {
            inputs = ModelInputs.newest(
                    model, name -> lake.find(name).map(now -> asPinned(now, pinned)), ModelInputs.Standing.PUBLISHED);
        } catch (ModelInputs.NotReady e) {
            return skipped(model, e.reason);
        }
        ModelRun run = run(model, inputs);
        Map<Stamp, String> stamps = run.stamps();
        if (!table.agreesOn(Stamp.SQL_SHA256, stamps) || !table.agreesOn(Stamp.CONTRACT_SHA256, stamps)) {
            return skipped(model, "it was built from an earlier SQL or contract, and then rolled back or blocked");
        }
        if (!table.agreesOn(Stamp.INPUTS, stamps)) {
            return skipped(model, "the versions that it was built from are no longer kept");
        }
        try (TableTransaction transaction = lake.begin(model.table())) {
            run.stageWhole(transaction, cancellation);
            return new ModelComparison(model, inputs, settings, cancellation)
                    .of(table.files(), transaction.candidateFiles());
        }
    }

    /** Present if a build would publish other rows now. One that its checks or its SQL would stop has been reported. */
    private Optional<Verification> lag(Model model, TableVersion table) {
        try (TableTransaction transaction = lake.begin(model.table())) {
            ModelInputs inputs = ModelInputs.published(model, lake, ModelInputs.Standing.PUBLISHED);
            ModelRun run = run(model, inputs);
            Map<Stamp, String> stamps = run.stamps();
            if (stamps.keySet().stream().allMatch(stamp -> table.agreesOn(stamp, stamps))) {
                return Optional.empty();
            }
            run.stageWhole(transaction, cancellation);
            if (TableRules.blocking(run.judge(transaction, Optional.of(table), null, cancellation))
                    .isPresent()) {
                return Optional.empty();
            }
            return Optional.of(new ModelComparison(model, inputs, settings, cancellation)
                            .of(table.files(), transaction.candidateFiles()))
                    .filter(Verification::failed)
                    .map(found -> Verification.behind(
                            model.table(),
                            Subject.ROWS,
                            table.number().orElse(null),
                            "it has not followed its inputs or its SQL: " + found.detail()));
        } catch (ModelInputs.NotReady e) {
            return Optional.empty();
        } catch (AssayException e) {
            e.usersFault();
            return Optional.empty();
        }
    }

    /** The newest version stands in for one that is gone, which the stamps then show. */
    private static TableVersion asPinned(TableVersion now, List<InputSnapshot> pinned) {
        TableName name = now.name();
        return pinned.stream()
                .filter(input -> input.table().equals(name))
                .findFirst()
                .flatMap(input -> new TableHistory(now).find(input.snapshotId()))
                .orElse(now);
    }

    private ModelRun run(Model model, ModelInputs inputs) {
        return new ModelRun(engine, model, ModelContract.of(model), inputs);
    }

    private static Verification skipped(Model model, String why) {
        return Verification.skipped(model.table(), Subject.ROWS, why);
    }
}
