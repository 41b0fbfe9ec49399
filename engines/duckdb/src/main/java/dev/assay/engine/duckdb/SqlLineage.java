package dev.assay.engine.duckdb;

import dev.assay.api.query.TableColumn;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.sql.lineage.Analysis;
import dev.assay.sql.lineage.Binder;
import dev.assay.sql.lineage.InputColumn;
import dev.assay.sql.lineage.Lineage;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TableRef;
import dev.assay.tables.PlannedFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Gives the column lineage of a user's SELECT, and answers the analysis from the confined DuckDB that has bound it. */
public final class SqlLineage implements Binder {
    /** DuckDB lists these as macros. */
    private static final String AGGREGATING_MACROS = "'geomean', 'geometric_mean', 'json_group_array',"
            + " 'json_group_object', 'json_group_structure', 'wavg', 'weighted_avg'";

    private static volatile @Nullable Set<String> aggregates;

    private final Session session;

    private SqlLineage(Session session) {
        this.session = session;
    }

    /** The table that a SELECT would give, and where its columns come from. */
    public record Result(Schema schema, Lineage lineage) {}

    /**
     * Refuses SQL that would not run as a model.
     *
     * @param inputs under the names that the SQL has for them
     */
    public static Result of(EngineSettings settings, String sql, Map<TableName, Schema> inputs) {
        Map<TableName, PlannedFiles> empty = new HashMap<>();
        inputs.forEach((name, schema) -> empty.put(name, PlannedFiles.none(schema)));
        try (UserSql bound = UserSql.bind(settings, new Cancellation(), sql, empty)) {
            SqlLineage binder = new SqlLineage(bound.session());
            return new Result(
                    bound.tableSchema(),
                    Analysis.of(
                            UserSql.parse(settings, sql),
                            columnsOf(inputs),
                            bound.columns().stream().map(TableColumn::name).toList(),
                            binder));
        }
    }

    public static Map<TableName, List<InputColumn>> columnsOf(Map<TableName, Schema> inputs) {
        Map<TableName, List<InputColumn>> columns = new HashMap<>();
        inputs.forEach((name, schema) ->
                columns.put(name, column("", schema.asStruct()).fields()));
        return columns;
    }

    private static InputColumn column(String name, Type type) {
        List<NestedField> fields = type.isStructType() ? type.asStructType().fields() : List.of();
        return new InputColumn(
                name,
                fields.stream().map(field -> column(field.name(), field.type())).toList(),
                type.isListType() ? column(name, type.asListType().elementType()) : null);
    }

    @Override
    public boolean isAggregate(String function) {
        Set<String> known = aggregates;
        if (known == null) {
            known = Set.copyOf(session.list(
                    "SELECT function_name FROM duckdb_functions() WHERE function_type = 'aggregate' OR function_name IN ("
                            + AGGREGATING_MACROS + ")",
                    row -> row.getString(1)));
            aggregates = known;
        }
        return known.contains(function) || function.startsWith("percentile_");
    }

    @Override
    public String nameOf(Expression expression) {
        try {
            return selecting(expression).substring("SELECT ".length());
        } catch (Session.Failure e) {
            return "";
        }
    }

    @Override
    public Map<String, String> pick(Expression star, List<String> columns) {
        String positions = Sql.join(
                IntStream.range(0, columns.size()).boxed().toList(), i -> i + " AS " + Sql.name(columns.get(i)));
        Map<String, String> picked = new HashMap<>();
        try {
            session.forEach(
                    "FROM query(" + Sql.text(selecting(star) + " FROM (SELECT " + positions + ")") + ")", row -> {
                        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                            picked.put(
                                    columns.get(row.getInt(i)),
                                    row.getMetaData().getColumnLabel(i));
                        }
                    });
        } catch (Session.Failure e) {
            return Map.of();
        }
        return picked;
    }

    @Override
    public boolean binds(Query query) {
        try {
            session.run("DESCRIBE FROM query(" + Sql.text(ParseTrees.sqlOf(session, query)) + ")");
            return true;
        } catch (Session.Failure e) {
            return false;
        }
    }

    private String selecting(Expression expression) {
        return ParseTrees.sqlOf(session, Query.Select.of(List.of(expression), TableRef.Empty.NONE));
    }
}
