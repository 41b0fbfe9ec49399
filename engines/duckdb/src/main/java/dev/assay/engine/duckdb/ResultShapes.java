package dev.assay.engine.duckdb;

import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Says what {@link UserSql} would of many SELECTs over empty tables, in one DuckDB, since opening one takes longer than
 * binding. It can open no file, and nothing of one SELECT is left for the next. For one thread.
 */
public final class ResultShapes implements AutoCloseable {
    /** A session's time limit counts from its start, so a SELECT may find this share of it gone. */
    private static final int SHARE_OF_LIMIT = 100;

    private final EngineSettings settings;
    private @Nullable Session session;
    private long openedAt;

    public ResultShapes(EngineSettings settings) {
        this.settings = settings;
    }

    public ParsedSelect parse(String sql) {
        return using(open -> UserSql.parse(open, sql, null));
    }

    /** The schema of a table that holds the result exactly. */
    public Schema of(String sql, Map<TableName, Schema> inputs) {
        Map<TableName, PlannedFiles> tables = new HashMap<>();
        inputs.forEach((name, schema) -> tables.put(name, PlannedFiles.none(schema)));
        // Opening sealed cells needs a session that is not yet confined.
        if (inputs.values().stream().anyMatch(SealedColumns::any)) {
            try (UserSql select = UserSql.bind(settings, new Cancellation(), sql, tables)) {
                return select.tableSchema();
            }
        }
        return using(open -> {
            String select = UserSql.asSelect(open, sql, null);
            open.run("BEGIN");
            tables.forEach((name, files) -> open.run("CREATE VIEW " + UserSql.qualified(name) + " AS FROM "
                    + WholeDecimals.asIntegers(ParquetSql.scan(open, files), files.schema())));
            SurrogateKeySql.defineIfNamed(open, List.of(sql));
            Schema schema = UserSql.defined(open, select).tableSchema();
            open.run("ROLLBACK");
            return schema;
        });
    }

    @Override
    public void close() {
        Session open = session;
        session = null;
        if (open != null) {
            open.close();
        }
    }

    private <T> T using(Function<Session, T> work) {
        if (Duration.ofNanos(System.nanoTime() - openedAt)
                        .compareTo(settings.timeLimit().dividedBy(SHARE_OF_LIMIT))
                > 0) {
            close();
        }
        try {
            return work.apply(session == null ? open() : session);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private Session open() {
        Session open = Session.open(settings, new Cancellation());
        session = open;
        openedAt = System.nanoTime();
        for (Layer layer : Layer.values()) {
            open.run("CREATE SCHEMA " + layer.label());
        }
        open.limitTo(settings.timeLimit());
        open.confine(List.of());
        return open;
    }
}
