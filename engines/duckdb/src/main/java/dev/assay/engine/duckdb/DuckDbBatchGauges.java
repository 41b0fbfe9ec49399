package dev.assay.engine.duckdb;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import dev.assay.core.Cancellation;
import dev.assay.engine.BatchGauges;
import dev.assay.engine.Engine.BronzeRows;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Profile;
import dev.assay.tables.PlannedFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

record DuckDbBatchGauges(EngineSettings settings, Dataset dataset, Cancellation cancellation) implements BatchGauges {
    private static final int NAMESAKES = 7;

    @Override
    public Profile.Taken profile(BronzeBatch batch, PlannedFiles sample) {
        return in(session ->
                new ProfileSql(session, dataset, ParquetSql.scan(session, sample)).take(batch.rows(), batch.files()));
    }

    @Override
    public List<Long> blanked(long batchId, List<Column> columns, PlannedFiles stored, PlannedFiles staged) {
        String counts = Sql.join(
                columns,
                column -> (column.input().defaultValue() == null
                                ? "count(*) FILTER (was.%1$s IS NOT NULL AND will.%1$s IS NULL)"
                                : "count(*) FILTER (was.%1$s IS NOT NULL AND was.%1$s IS DISTINCT FROM will.%1$s)")
                        .formatted(Sql.name(column.name())));
        return in(session -> {
            List<Long> found = new ArrayList<>();
            session.joinsAsWritten()
                    .forEach(
                            "SELECT %s FROM %s was JOIN %s will USING (%s) WHERE will._batch_id = %s"
                                    .formatted(
                                            counts,
                                            ParquetSql.scan(session, stored),
                                            ParquetSql.scan(session, staged),
                                            Sql.names(dataset.key()),
                                            batchId),
                            row -> {
                                for (int i = 1; i <= columns.size(); i++) {
                                    found.add(row.getLong(i));
                                }
                            });
            return found;
        });
    }

    @Override
    public Optional<Repeat> repeatedRows(BronzeBatch batch, PlannedFiles staged, PlannedFiles table) {
        return in(session -> new RepeatedRowsSql(session, dataset.columns(), batch).find(staged, table));
    }

    @Override
    public Optional<Repeat> rewrittenFile(
            BronzeBatch batch, BronzeRows earlier, PlannedFiles staged, PlannedFiles table) {
        List<Column> labels = dataset.columns().stream()
                .filter(column -> !Literals.isNumeric(column.type()) || column.namesSomething())
                .toList();
        if (labels.isEmpty() || labels.size() == dataset.columns().size()) {
            return Optional.empty();
        }
        return in(session -> {
            List<Long> namesakes = session.list(
                    "SELECT DISTINCT _batch_id FROM %s WHERE _source = %s AND _batch_id IN (%s) ORDER BY 1 DESC LIMIT %s"
                            .formatted(
                                    ParquetSql.scan(session, earlier.files()),
                                    Sql.text(batch.files().get(0).name()),
                                    Sql.join(earlier.batchIds(), String::valueOf),
                                    NAMESAKES),
                    row -> row.getLong(1));
            return namesakes.isEmpty()
                    ? Optional.empty()
                    : new RepeatedRowsSql(session, labels, batch).findMostOf(namesakes, staged, table);
        });
    }

    @Override
    public Optional<Repeat> staleFile(BronzeRows batch, PlannedFiles staged, long deleted, BronzeRows earlier) {
        return in(session -> new StaleFileSql(session, dataset).find(batch, staged, deleted, earlier));
    }

    private <T> T in(Function<Session, T> work) {
        try (Session session = Session.open(settings, cancellation).unordered()) {
            return work.apply(session);
        }
    }
}
