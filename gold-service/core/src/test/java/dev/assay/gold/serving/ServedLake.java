package dev.assay.gold.serving;

import dev.assay.api.serving.ServedCopy;
import dev.assay.api.serving.ServedName;
import dev.assay.core.Cancellation;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Select;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.stack.TestPostgres;
import dev.assay.tables.Lake;
import dev.assay.tables.PendingRelease;
import dev.assay.tables.TableTransaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;

/** Real Iceberg tables beside a provisioned PostgreSQL. */
final class ServedLake implements AutoCloseable {
    final Map<TableName, TableName> sources = new ConcurrentHashMap<>();
    final Map<TableName, String> groups = new ConcurrentHashMap<>();
    final EngineSettings settings;
    final Lake lake;
    final Jdbi gold;
    final Jdbi analyst;
    final ServingCopies copies;
    private final Path root;
    private final TestPostgres postgres;

    ServedLake(Path folder) throws IOException, SQLException {
        postgres = new TestPostgres(folder);
        postgres.migrate(Service.GOLD, "V2__served_copies.sql");
        postgres.migrate(Service.GOLD, "V9__followed_renames.sql");
        gold = Jdbi.create(() -> postgres.connect(Service.GOLD));
        analyst = Jdbi.create(postgres::connectAsAnalyst);
        settings = new EngineSettings(folder.resolve("scratch"), "1GB");
        root = folder.resolve("lake");
        lake = Lake.temporary(root);
        copies = new ServingCopies(gold, lake, settings, this::names);
    }

    /** Publishes the SELECT's result, to be served under the table's own name. */
    void publish(String table, String sql) {
        publish(lake, table, sql);
    }

    void release(Map<String, String> selects) {
        try (PendingRelease pending = lake.beginRelease(List.of())) {
            selects.forEach((table, sql) -> publish(pending.lake(), table, sql));
            pending.publish("run");
        }
    }

    private void publish(Lake in, String table, String sql) {
        TableName name = TableName.parse(table);
        try (TableTransaction transaction = in.begin(name)) {
            new DuckDbEngine(settings).stageModel(Select.of(sql, Map.of()), transaction, new Cancellation());
            transaction.replaceAllRows();
            transaction.publish(Map.of());
        }
        sources.put(name, name);
    }

    /** Found without reading it, since the lake remembers what it has read. */
    Path newestMetadataOf(TableName table) throws IOException {
        try (Stream<Path> files = Files.walk(root.resolve(table.layer().label()).resolve(table.name()))) {
            return files.filter(file -> file.toString().endsWith(".metadata.json"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
        }
    }

    List<ServedCopy> sync(String table) {
        return copies.sync(TableName.parse(table), new Cancellation());
    }

    ServedCopy serve(String table, String sql) {
        publish(table, sql);
        return sync(table).get(0);
    }

    /** The first column, as the analyst reads it. */
    List<String> read(String sql) {
        return analyst.withHandle(
                handle -> handle.select(sql).mapTo(String.class).list());
    }

    @Override
    public void close() {
        postgres.close();
    }

    List<ServedName> names() {
        return sources.entrySet().stream()
                .map(each -> new ServedName(each.getKey(), each.getValue(), groups.get(each.getValue()), null))
                .toList();
    }
}
