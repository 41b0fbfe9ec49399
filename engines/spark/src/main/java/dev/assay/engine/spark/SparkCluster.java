package dev.assay.engine.spark;

import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.core.ColumnNames;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.Cluster;
import dev.assay.engine.Engine.BronzeRows;
import dev.assay.engine.Engine.TextOrigin;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Reference;
import dev.assay.engine.Select;
import dev.assay.engine.spark.dialect.DeleteCondition;
import dev.assay.engine.spark.dialect.Sql;
import dev.assay.engine.spark.dialect.Unportable;
import dev.assay.formats.input.TextPart;
import dev.assay.tables.TableTransaction;
import java.util.List;
import java.util.Optional;

/**
 * Computes on a Spark cluster, over Spark Connect. The cluster reads the files that the service planned and writes new
 * ones; it never sees the catalog, so the audit and the commit stay in the service. It writes on no Iceberg branch: a
 * branch's commit would move the table under its transaction, and could not carry a new schema past the audit.
 */
public final class SparkCluster implements Cluster {
    private final Sessions sessions;
    private final EngineSettings settings;

    /** Named in META-INF/services. */
    public static final class Connector implements Cluster.Provider {
        @Override
        public Cluster at(String url, EngineSettings settings) {
            return new SparkCluster(url, settings);
        }
    }

    SparkCluster(String url, EngineSettings settings) {
        this.sessions = new Sessions(url);
        this.settings = settings;
    }

    @Override
    public Optional<Obstacle> obstacle(Dataset dataset) {
        return obstacleTo(() -> DeleteCondition.of(settings, dataset, Sql::name).ifPresent(portable -> {}));
    }

    @Override
    public Optional<Obstacle> obstacle(Select model, Cancellation cancellation) {
        return obstacleTo(() -> {
            SparkModel translated = new SparkModel(settings, model);
            try (Job job = new Job(sessions, cancellation)) {
                translated.analyse(job);
            }
        });
    }

    @Override
    public void stageText(TextPart part, TextOrigin origin, TableTransaction bronze, Cancellation cancellation) {
        try (Job job = new Job(sessions, cancellation);
                Transit transit = new Transit(bronze)) {
            String lines = transit.send(file -> JsonLines.write(part, file));
            job.run(spark ->
                    spark.read().option("recursiveFileLookup", true).text(lines).createOrReplaceTempView("lines"));
            new Output(job, bronze)
                    .rowsAsRead(
                            transit,
                            "(SELECT from_json(value, 'ARRAY<STRING>', map('mode', 'FAILFAST')) AS line FROM lines)",
                            index ->
                                    valueOf(bronze.schema().columns().get(index).name(), part, origin));
        }
    }

    private static String valueOf(String column, TextPart part, TextOrigin origin) {
        return switch (column) {
            case ColumnNames.BATCH_ID -> origin.batchId() + "L";
            case ColumnNames.ROW -> "line[0]";
            case ColumnNames.RAW -> "line[1]";
            case ColumnNames.RAW_REASON -> "line[2]";
            case ColumnNames.INGESTED_AT -> Sql.text(origin.ingestedAt().toString());
            case ColumnNames.SOURCE -> Sql.text(origin.source());
            case ColumnNames.TYPED ->
                part.typed()
                        ? "if(contains(line[%1$s], '1'), filter(%2$s, (name, i) -> substring(line[%1$s], i + 1, 1) = '1'), NULL)"
                                .formatted(TextPart.FIRST_CELL + part.width(), Sql.array(origin.columns()))
                        : "NULL";
            default ->
                origin.columns().contains(column)
                        ? "line[" + (TextPart.FIRST_CELL + origin.columns().indexOf(column)) + "]"
                        : "NULL";
        };
    }

    @Override
    public CheckedRows check(Dataset dataset, BronzeRows rows, List<Reference> references, Cancellation cancellation) {
        Job job = new Job(sessions, cancellation);
        try {
            return new SparkCheckedRows(job, settings, dataset, rows, references);
        } catch (RuntimeException e) {
            job.close();
            throw e;
        }
    }

    @Override
    public void stageModel(Select model, TableTransaction target, Cancellation cancellation) {
        SparkModel translated = new SparkModel(settings, model);
        try (Job job = new Job(sessions, cancellation)) {
            translated.stage(job, target, settings.timeLimit());
        }
    }

    @Override
    public void close() {
        sessions.close();
    }

    private static Optional<Obstacle> obstacleTo(Runnable trial) {
        try {
            trial.run();
            return Optional.empty();
        } catch (Unportable e) {
            return Optional.of(new Obstacle(String.valueOf(e.getMessage()), e.line()));
        }
    }
}
