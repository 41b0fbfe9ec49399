package dev.assay.models;

import dev.assay.api.batches.Recomputed;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.api.registry.Model;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.TableSettings;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Sha256;
import dev.assay.core.TableName;
import dev.assay.engine.Compute;
import dev.assay.engine.Engine;
import dev.assay.engine.Scope;
import dev.assay.engine.Select;
import dev.assay.engine.Work;
import dev.assay.quality.Candidate;
import dev.assay.quality.TableRules;
import dev.assay.quality.Unjudged;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.stored.BuildFormats;
import dev.assay.tables.Descriptions;
import dev.assay.tables.InputSnapshot;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A model's SQL and gates, over one set of its inputs. */
final class ModelRun {
    private final Engine engine;
    private final Model model;
    private final Optional<Dataset> contract;
    private final ModelInputs inputs;
    private final Map<TableName, PlannedFiles> planned = new HashMap<>();

    ModelRun(Engine engine, Model model, Optional<Dataset> contract, ModelInputs inputs) {
        this.engine = engine;
        this.model = model;
        this.contract = contract;
        this.inputs = inputs;
    }

    /** A version with the same stamps has the rows that this run would give, and has passed the same gates. */
    Map<Stamp, String> stamps() {
        Map<Stamp, String> stamps = new EnumMap<>(Stamp.class);
        stamps.put(
                Stamp.SQL_SHA256,
                Sha256.of(model.sql()
                        + model.views().stream().map(view -> "\0" + view.sql()).collect(Collectors.joining())));
        stamps.put(Stamp.INPUTS, InputSnapshot.FORMAT.write(inputs.snapshots()));
        Model.OwnContract own = model.contract();
        if (own != null) {
            stamps.put(Stamp.CONTRACT_VERSION, own.version());
        }
        List<String> declared = Stream.concat(
                        Stream.ofNullable(own).map(Model.OwnContract::source),
                        model.overlay().terms())
                .toList();
        if (!declared.isEmpty()) {
            stamps.put(Stamp.CONTRACT_SHA256, Sha256.of(String.join("\0", declared)));
        }
        if (own != null && !model.inputs().containsAll(own.ruleInputs())) {
            // A change to a table that only a gate reads, such as a parent that loses a row, has it judged again.
            stamps.put(Stamp.RULE_INPUTS, InputSnapshot.FORMAT.write(inputs.ruleSnapshots()));
        }
        return stamps;
    }

    /** Makes the transaction the table as it should be, and says how much of it that took. */
    Recomputed stageChanges(TableTransaction transaction, Cancellation cancellation) {
        Select select = select();
        transaction.partitionBy(settings().partitionBy());
        Compute compute = computeFor(select, cancellation);
        Recomputed recomputed = !engine.equals(compute)
                ? Recomputed.wholeBecause("it runs on Spark")
                : new IncrementalBuild(engine.increments(select, cancellation), transaction, settings(), cancellation)
                        .attempt(inputs, select.scope(), stamps());
        if (recomputed.whole()) {
            stageWhole(compute, transaction, cancellation);
        }
        return recomputed;
    }

    /** The same, and keeps nothing of the last build. */
    void stageWhole(TableTransaction transaction, Cancellation cancellation) {
        stageWhole(computeFor(select(), cancellation), transaction, cancellation);
    }

    /** The same from a table that has these very rows. */
    void stageCopy(TableVersion built, TableTransaction transaction, Cancellation cancellation) {
        Select copy = new Select(
                "FROM %s.\"%s\""
                        .formatted(built.name().layer().label(), built.name().name()),
                Scope.of(Map.of(built.name(), built.files())),
                inputs.arePersonal(),
                result -> result);
        transaction.partitionBy(settings().partitionBy());
        computeFor(copy, cancellation).stageModel(copy, transaction, cancellation);
        transaction.replaceAllRows();
    }

    /** The same for the history of the one model that it reads. */
    void stageHistory(Optional<TableVersion> last, TableTransaction transaction, Cancellation cancellation) {
        ModelHistory.stage(engine, inputs.get(model.inputs().get(0).name()), last, transaction, cancellation);
    }

    /** A history has those of its model. */
    Descriptions descriptions() {
        return ModelHistory.is(model)
                ? Descriptions.of(inputs.get(model.inputs().get(0).name()))
                : contract.map(Descriptions::of).orElse(Descriptions.NONE);
    }

    TableName table() {
        return model.table();
    }

    private Compute computeFor(Select select, Cancellation cancellation) {
        return engine.computeFor(new Work.Model(select, settings(), cancellation));
    }

    private void stageWhole(Compute compute, TableTransaction transaction, Cancellation cancellation) {
        try {
            transaction.partitionBy(settings().partitionBy());
            compute.stageModel(select(), transaction, cancellation);
            transaction.replaceAllRows();
        } catch (ParsedSelect.Refusal e) {
            // The value would go into the run, its history and its alerts.
            throw e.onARow()
                    .filter(any -> inputs.arePersonal())
                    .map(kind -> new AssayException(
                            e.code(),
                            "The SQL failed on a row (" + kind
                                    + "), which may be personal. Run it with `assay query` to see which."))
                    .orElse(e);
        }
    }

    TableSettings settings() {
        return contract.map(Dataset::table).orElse(TableSettings.DEFAULTS);
    }

    /** @param published what {@code {previous}} stands for in a rule */
    List<Check> judge(
            TableTransaction transaction,
            Optional<TableVersion> published,
            @Nullable Acceptance accept,
            Cancellation cancellation) {
        List<Check> checks = new ArrayList<>();
        new InputChecks(model, inputs, select().scope(), engine.gauges(cancellation))
                .run(published, stamps())
                .forEach(check -> checks.add(check.under(accept)));
        contract.map(dataset -> TableRules.ofModel(model.table(), dataset)
                        .run(
                                engine,
                                new Candidate(
                                        transaction.candidateFiles(),
                                        published
                                                .filter(table ->
                                                        table.snapshotId().isPresent())
                                                .map(TableVersion::files),
                                        this::files,
                                        model.views()),
                                unjudged(transaction),
                                accept,
                                cancellation))
                .ifPresent(checks::addAll);
        return checks;
    }

    /** For {@link Stamp#RULES_KEPT}. */
    Optional<String> rulesKept(List<Check> checks) {
        return contract.map(dataset -> BuildFormats.RULES_KEPT.write(
                TableRules.ofModel(model.table(), dataset).kept(checks)));
    }

    /** Present if the transaction keeps rows that were judged under this contract. */
    private Optional<Unjudged> unjudged(TableTransaction transaction) {
        return transaction
                .base()
                .filter(base -> transaction.keepsRows() && base.agreesOn(Stamp.CONTRACT_SHA256, stamps()))
                .flatMap(base -> base.ofSnapshot(Stamp.RULES_KEPT)
                        .map(kept -> new Unjudged(
                                transaction.stagedFiles(),
                                BuildFormats.RULES_KEPT.read(kept),
                                base.rows() + transaction.stagedRows() - transaction.stagedDeletes())));
    }

    private Select select() {
        Map<TableName, PlannedFiles> tables = new TreeMap<>();
        model.inputs().forEach(input -> tables.put(input.name(), files(input.name())));
        // A view that only a gate reads may need tables that the SQL has not.
        List<Model.View> views = new ArrayList<>();
        for (Model.View view : model.views()) {
            if (view.reads().stream()
                    .allMatch(name -> tables.containsKey(name)
                            || views.stream().anyMatch(other -> other.name().equals(name)))) {
                views.add(view);
            }
        }
        return new Select(
                model.sql(),
                new Scope(tables, views, null),
                inputs.arePersonal(),
                result -> contract.map(dataset -> new DeclaredShape(dataset).table(result))
                        .orElse(result));
    }

    private PlannedFiles files(TableName name) {
        return planned.computeIfAbsent(name, each -> inputs.get(each).files());
    }

    /** What makes the SQL of the model, or of a view that it reads, depend on the clock or on chance. */
    static Optional<String> volatility(Model model, Engine engine, Cancellation cancellation) {
        return Stream.concat(Stream.of(model.sql()), model.views().stream().map(Model.View::sql))
                .flatMap(sql -> engine.inspector(cancellation).volatility(sql).stream())
                .findFirst();
    }
}
