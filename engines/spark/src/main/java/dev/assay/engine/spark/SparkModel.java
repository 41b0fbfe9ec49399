package dev.assay.engine.spark;

import dev.assay.api.registry.Model;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Select;
import dev.assay.engine.duckdb.TypedSelect;
import dev.assay.engine.spark.dialect.Queries;
import dev.assay.engine.spark.dialect.Sql;
import dev.assay.engine.spark.dialect.Unportable;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** A model and its views, translated. No word of a user's SQL reaches Spark but as a quoted name or value. */
final class SparkModel {
    /** A value that does not fit, a subquery with many rows, and an error that the translation raises. */
    private static final String FAULTS_OF_ROWS = "2[12].*|P0001";

    private final Select model;
    private final Map<TableName, String> views = new LinkedHashMap<>();
    private final Schema result;
    private final String relation;

    /** @throws Unportable before Spark is asked anything */
    SparkModel(EngineSettings settings, Select model) {
        this.model = model;
        for (Model.View view : model.scope().views()) {
            try {
                views.put(view.name(), translate(TypedSelect.of(settings, view.sql(), model.scope())));
            } catch (Unportable e) {
                throw new Unportable(e.getMessage() + ", in the view " + view.name(), 0);
            }
        }
        TypedSelect select = TypedSelect.of(settings, model.sql(), model.scope());
        this.result = select.result();
        this.relation = "(" + translate(select) + ")";
    }

    /** @throws Unportable if Spark's analyser refuses the translation */
    void analyse(Job job) {
        try {
            defineInputs(job, files -> PlannedFiles.none(files.schema()));
            job.define("model", "SELECT * FROM " + relation);
        } catch (Job.Failure e) {
            throw new Unportable(
                    "SQL that Spark refuses (" + e.ofState("(42|0A|22).*").orElseThrow(() -> e) + ")", 0);
        }
    }

    void stage(Job job, TableTransaction target, Duration timeLimit) {
        target.reshape(model.shape().apply(result));
        CompletableFuture<Boolean> overtime =
                new CompletableFuture<Boolean>().completeOnTimeout(true, timeLimit.toMillis(), TimeUnit.MILLISECONDS);
        CompletableFuture<Void> alarm = overtime.thenRun(job::stop);
        try {
            defineInputs(job, UnaryOperator.identity());
            new Output(job, target)
                    .rows(
                            relation,
                            i -> Sql.name(target.schema().columns().get(i).name()));
        } catch (Job.Failure e) {
            if (overtime.isDone()) {
                throw new AssayException(
                        ErrorCode.SQL_OVER_LIMIT,
                        "The SQL ran on Spark for over "
                                + timeLimit.toString().substring(2).toLowerCase(Locale.ROOT)
                                + ", and was stopped. Make it do less, or raise ASSAY_ENGINE_TIME_LIMIT.",
                        e);
            }
            throw new ParsedSelect.Refusal(
                    ErrorCode.SQL_INVALID,
                    0,
                    "Spark: " + e.ofState(FAULTS_OF_ROWS).orElseThrow(() -> e));
        } finally {
            alarm.cancel(false);
            overtime.cancel(false);
        }
    }

    private void defineInputs(Job job, UnaryOperator<PlannedFiles> rows) {
        model.scope()
                .tables()
                .forEach((name, files) -> job.define(
                        Queries.viewOf(name), Scan.of(job, rows.apply(files)).named()));
        views.forEach((name, sql) -> job.define(Queries.viewOf(name), sql));
    }

    /** With the names and types that DuckDB gives the result, so that a table keeps its schema on either engine. */
    private static String translate(TypedSelect select) {
        List<NestedField> columns = select.result().columns();
        return "SELECT %s FROM (%s) result(%s)"
                .formatted(
                        Sql.list(
                                columns.size(),
                                i -> SparkTypes.cast(
                                                "c" + select.placeOf(i),
                                                columns.get(i).type()) + " AS "
                                        + Sql.name(columns.get(i).name())),
                        Queries.translate(select),
                        Sql.list(select.width(), i -> "c" + i));
    }
}
