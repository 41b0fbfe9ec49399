package dev.assay.engine.duckdb;

import dev.assay.api.query.TableColumn;
import dev.assay.contracts.model.PartitionTerm;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Increments;
import dev.assay.engine.Scope;
import dev.assay.engine.Select;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.incremental.Dialect;
import dev.assay.sql.incremental.PartitionTrace;
import dev.assay.sql.incremental.Tracer;
import dev.assay.sql.tree.Query;
import dev.assay.tables.ChangedRows;
import dev.assay.tables.Excerpt;
import dev.assay.tables.Partition;
import dev.assay.tables.Partitioning;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** Each step has a confined session of its own, since the trace is made of the user's expressions too. */
record DuckDbIncrements(EngineSettings settings, Cancellation cancellation, Select model) implements Increments {
    @Override
    public Traced trace(List<PartitionTerm> partitionBy) {
        Map<TableName, PlannedFiles> shapes = new TreeMap<>();
        model.scope().tables().forEach((name, files) -> shapes.put(name, PlannedFiles.none(files.schema())));
        try (UserSql bound = UserSql.bind(settings, cancellation, model.sql(), over(shapes))) {
            Schema result = model.shape().apply(bound.tableSchema());
            List<Integer> positions = sources(partitionBy.stream().map(term -> Partitioning.Field.of(term, result)))
                    .map(result.columns()::indexOf)
                    .toList();
            ParsedSelect select = UserSql.parse(settings, model.sql());
            List<String> names =
                    result.columns().stream().map(NestedField::name).toList();
            return new Traced(
                    Tracer.trace(
                            new Bound(bound.session()), select, model.scope().views(), names, positions),
                    result);
        }
    }

    @Override
    public Set<Partition> touchedBy(
            Map<TableName, ChangedRows> changes, PartitionTrace trace, Partitioning partitioning) {
        try (Session session = Session.open(settings, cancellation).unordered()) {
            List<String> readable = new ArrayList<>();
            model.scope().tables().forEach((name, files) -> {
                PlannedFiles none = PlannedFiles.none(files.schema());
                ChangedRows changed = changes.getOrDefault(name, new ChangedRows(none, none));
                PlannedFiles deleted = withDeletes(session, changed.deleted());
                session.run("CREATE SCHEMA IF NOT EXISTS " + name.layer().label());
                session.run("CREATE VIEW %s AS FROM %s UNION ALL FROM %s"
                        .formatted(
                                UserSql.qualified(name),
                                ParquetSql.scan(session, changed.whole()),
                                ParquetSql.scanDeleted(session, deleted)));
                Stream.of(changed.whole().data(), deleted.data(), deleted.positionDeletes())
                        .forEach(readable::addAll);
            });
            session.confine(readable, List.of());
            SurrogateKeySql.defineIfNamed(session, List.of(trace.sql()));
            PartitionSql keys = new PartitionSql(session, partitioning);

            List<NestedField> columns = sources(partitioning.fields().stream()).toList();
            String named =
                    Sql.join(columns, column -> "#" + (columns.indexOf(column) + 1) + " AS " + Sql.name(column.name()));
            return new HashSet<>(UserSql.blamingTheSql(() -> session.list(
                    "SELECT DISTINCT %s FROM (SELECT %s FROM (%s)) r".formatted(keys.keys(), named, trace.sql()),
                    keys::read)));
        }
    }

    @Override
    public void stage(Set<Partition> partitions, Map<TableName, Excerpt> needed, TableTransaction target) {
        Map<TableName, PlannedFiles> tables = new TreeMap<>(model.scope().tables());
        needed.forEach((name, part) -> tables.put(name, part.files()));
        target.stagePartitions(folder -> {
            try (UserSql select =
                    UserSql.bind(settings, cancellation, model.sql(), over(tables), List.of(folder.toString()))) {
                needed.forEach((name, part) -> select.session()
                        .run("CREATE OR REPLACE VIEW %s AS FROM %s r WHERE %s"
                                .formatted(
                                        UserSql.qualified(name),
                                        ParquetSql.scan(select.session(), part.files()),
                                        PartitionSql.during(part.column(), part.window()))));
                PartitionSql keys = new PartitionSql(select.session(), target.partitioning());
                return select.writeTo(folder, target, result -> keys.within(result, partitions));
            }
        });
    }

    private Scope over(Map<TableName, PlannedFiles> tables) {
        return new Scope(tables, model.scope().views(), model.scope().home());
    }

    private static Stream<NestedField> sources(Stream<Partitioning.Field> fields) {
        return fields.map(Partitioning.Field::source).distinct();
    }

    /** Without the data files that none of the deletes names, which are most of them. */
    private static PlannedFiles withDeletes(Session session, PlannedFiles files) {
        if (files.positionDeletes().isEmpty()) {
            return PlannedFiles.none(files.schema());
        }
        Set<String> named = new HashSet<>(session.list(
                "SELECT DISTINCT file_path FROM read_parquet([" + Sql.texts(session.paths(files.positionDeletes()))
                        + "], hive_partitioning = false)",
                row -> row.getString(1)));
        return new PlannedFiles(
                files.schema(), files.data().stream().filter(named::contains).toList(), files.positionDeletes());
    }

    private record Bound(Session session) implements Dialect {
        @Override
        public Query tree(String sql) {
            return UserSql.parse(session, sql, null).query();
        }

        @Override
        public String sql(Query query) {
            return ParseTrees.exactSqlOf(session, query);
        }

        @Override
        public Optional<List<TableColumn>> columns(String sql) {
            try {
                return Optional.of(
                        session.list("DESCRIBE " + sql, row -> new TableColumn(row.getString(1), row.getString(2))));
            } catch (Session.Failure e) {
                return Optional.empty();
            }
        }
    }
}
