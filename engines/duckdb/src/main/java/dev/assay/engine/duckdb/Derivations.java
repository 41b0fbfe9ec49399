package dev.assay.engine.duckdb;

import dev.assay.api.query.TableColumn;
import dev.assay.core.Cancellation;
import dev.assay.core.Sha256;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Increments;
import dev.assay.engine.Scope;
import dev.assay.engine.Select;
import dev.assay.sql.incremental.Dialect;
import dev.assay.sql.incremental.Tracer;
import dev.assay.sql.incremental.Version;
import dev.assay.sql.tree.Query;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Has the tracer prove a model on empty tables. A proof takes many questions to DuckDB, so the last ones are kept. */
final class Derivations {
    private static final int KEPT = 512;
    private static final Map<String, Increments.Traced> PROVED = new ConcurrentHashMap<>();

    private Derivations() {}

    static Increments.Traced of(Select model, EngineSettings settings, Cancellation cancellation) {
        Scope empty = model.scope().withoutRows();
        String key = Sha256.of(model.sql() + "\0" + empty);
        Increments.Traced traced = PROVED.get(key);
        if (traced == null) {
            traced = prove(model.sql(), empty, settings, cancellation);
            if (PROVED.size() >= KEPT) {
                PROVED.clear();
            }
            PROVED.put(key, traced);
        }
        return new Increments.Traced(traced.derivation(), model.shape().apply(traced.result()));
    }

    /** Defines the tables as a trail names them. */
    static void define(Session session, Version version, Map<TableName, String> relations) {
        session.run("ATTACH ':memory:' AS " + version.catalog());
        relations.forEach(
                (name, rows) -> session.run("CREATE SCHEMA IF NOT EXISTS %1$s.%2$s; CREATE VIEW %1$s.%3$s AS FROM %4$s"
                        .formatted(version.catalog(), name.layer().label(), UserSql.qualified(name), rows)));
    }

    private static Increments.Traced prove(
            String sql, Scope empty, EngineSettings settings, Cancellation cancellation) {
        try (UserSql bound = UserSql.bind(settings, cancellation, sql, empty, session -> {
            Map<TableName, String> tables = new TreeMap<>();
            empty.tables()
                    .forEach((name, files) -> tables.put(
                            name, WholeDecimals.asIntegers(ParquetSql.scan(session, files), files.schema())));
            define(session, Version.OLD, tables);
            define(session, Version.CHANGED, tables);
            return List.of();
        })) {
            Tracer tracer = new Tracer(
                    new Asked(bound.session(), new HashMap<>(), new HashMap<>()),
                    UserSql.parse(bound.session(), sql, null),
                    bound.stored().stream().map(bound.columns()::get).toList());
            return new Increments.Traced(
                    tracer.trace(empty.views(), empty.tables().keySet()), bound.tableSchema());
        }
    }

    private record Asked(Session session, Map<Query, String> texts, Map<String, Optional<List<TableColumn>>> described)
            implements Dialect {
        @Override
        public Query tree(String sql) {
            return UserSql.parse(session, sql, null).query();
        }

        @Override
        public String sql(Query query) {
            return texts.computeIfAbsent(query, any -> ParseTrees.exactSqlOf(session, query));
        }

        @Override
        public Optional<List<TableColumn>> columns(String sql) {
            return described.computeIfAbsent(sql, any -> {
                try {
                    return Optional.of(session.list(
                            "DESCRIBE " + sql, row -> new TableColumn(row.getString(1), row.getString(2))));
                } catch (Session.Failure e) {
                    return Optional.empty();
                }
            });
        }
    }
}
