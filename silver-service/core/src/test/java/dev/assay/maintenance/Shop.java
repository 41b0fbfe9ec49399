package dev.assay.maintenance;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Verdict;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.registry.Model;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.models.ModelTables;
import dev.assay.sealing.Sealing;
import dev.assay.silver.LiveMajor;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import dev.assay.tables.CatalogEntry;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A dataset with all its companions and three models, whose tables compact and shorten their metadata early. */
public final class Shop {
    static final String HEADER = "id,day,amount,op\n";
    static final TableName BRONZE = TableName.bronze("t");
    static final TableName DAILY = TableName.parse("gold.daily");
    static final TableName TOTAL = TableName.parse("gold.total");
    public static final TableName SHARES = TableName.parse("gold.shares");

    public final TestLake lake;
    final List<Model> models;

    public Shop(Path folder, String... settings) {
        lake = new TestLake(folder)
                .contract(
                        "1.0.0",
                        Stream.concat(Stream.of("maxRejectedPercent: 100"), Stream.of(settings))
                                .toList(),
                        "name: id, logicalType: integer, primaryKey: true",
                        "name: day, logicalType: date",
                        "name: amount, logicalType: integer",
                        "name: op, logicalType: string");
        models = List.of(
                lake.model(
                        "gold.daily",
                        "SELECT day, sum(amount)::BIGINT AS amount FROM silver.t_v1 GROUP BY day",
                        "materialized: incremental, partitionBy: day",
                        "day: date, amount: long"),
                lake.model("gold.total", "SELECT sum(amount)::BIGINT AS amount FROM gold.daily", "", "amount: long"),
                lake.model(
                        "gold.shares",
                        "SELECT count(*) AS amount FROM silver.t_v1 s, gold.total t WHERE s.amount * 9 > t.amount",
                        "",
                        "amount: long"));
        lake.bronze().prepare(Sealing.of(List.of(lake.major.dataset())), new Cancellation());
        lake.silver().conform(lake.major, Order.plain("apply"));
    }

    public Shop hasty() {
        return with(AutoCompaction.SURPLUS, "2").with("assay.snapshots-per-volume", "2");
    }

    Shop with(String property, String value) {
        for (TableName table : tables()) {
            try (TableTransaction transaction = lake.lake.begin(table)) {
                transaction.setProperty(property, value);
                transaction.publishShape();
            }
        }
        return this;
    }

    /** Those that exist. */
    List<TableName> tables() {
        return Stream.of(
                        List.of(BRONZE, lake.major.silver(), lake.major.quarantine(), DAILY, TOTAL, SHARES),
                        LiveMajor.companionsOf("t", 1))
                .flatMap(List::stream)
                .filter(table -> lake.lake.find(table).isPresent())
                .toList();
    }

    TableVersion silver() {
        return lake.lake.get(lake.major.silver());
    }

    public Verdict load(String rows) {
        return lake.load(HEADER + rows);
    }

    public List<ModelOutcome> build() {
        return models.stream().map(lake::build).toList();
    }

    public List<Tidied> maintain(Instant replacedBefore, boolean dryRun) {
        List<Tidied> done = new ArrayList<>(
                lake.silver().tidy(lake.major, new Cleanup(layer -> replacedBefore, dryRun), Order.plain("maintain")));
        done.add(lake.bronze().tidy(BRONZE, 0, new Cleanup(layer -> replacedBefore, dryRun), new Cancellation()));
        ModelTables gold = new ModelTables(lake.lake, lake.engine);
        models.forEach(model ->
                done.add(gold.tidy(model.table(), new Cleanup(layer -> replacedBefore, dryRun), new Cancellation())));
        return done;
    }

    List<String> rows(TableVersion table) {
        return rows(table.files());
    }

    List<String> rows(PlannedFiles files) {
        List<String> rows = new ArrayList<>();
        try (UserSql select = UserSql.bind(
                lake.settings,
                new Cancellation(),
                "FROM gold.x ORDER BY ALL",
                Map.of(TableName.parse("gold.x"), files))) {
            select.forEachRow(cells -> rows.add(cells.toString()));
        }
        return rows;
    }

    public List<CatalogEntry> catalog() {
        return tables().stream()
                .map(table ->
                        new CatalogEntry("assay", table, lake.lake.get(table).metadataLocation()))
                .toList();
    }

    /** Later than any reader is waited for. */
    public static Instant tomorrow() {
        return Instant.now().plus(Duration.ofDays(1));
    }
}
