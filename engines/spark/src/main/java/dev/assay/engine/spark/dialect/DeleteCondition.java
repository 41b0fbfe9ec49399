package dev.assay.engine.spark.dialect;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import dev.assay.engine.duckdb.DeleteWhen;
import dev.assay.engine.duckdb.TypedSelect;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Query;
import dev.assay.tables.Layouts;
import dev.assay.tables.PlannedFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * A dataset's {@code deleteWhen} in Spark's SQL. DuckDB rejects a row on which the condition fails, and Spark could only
 * fail the batch, so a portable one has nothing in it that can fail.
 *
 * @param columns those that it names
 */
public record DeleteCondition(String sql, List<String> columns) {
    private static final TableName ROWS = new TableName(Layer.SILVER, "batch");
    private static final Set<String> SAFE = Set.of(
            "~~",
            "!~~",
            "~~*",
            "!~~*",
            "lower",
            "upper",
            "trim",
            "ltrim",
            "rtrim",
            "length",
            "contains",
            "starts_with",
            "ends_with",
            "left",
            "right");

    /**
     * @param spelling of a column in the relation that the condition is for
     * @throws Unportable unless it means the same on Spark
     */
    public static Optional<DeleteCondition> of(
            EngineSettings settings, Dataset dataset, UnaryOperator<String> spelling) {
        return Optional.ofNullable(dataset.load().deleteWhen()).map(text -> {
            // The line break ends a comment.
            TypedSelect select = TypedSelect.of(
                    settings,
                    "SELECT (" + text + "\n) AS gone FROM " + ROWS,
                    Scope.of(Map.of(ROWS, PlannedFiles.none(Layouts.silver(dataset)))));
            Expression condition =
                    ((Query.Select) select.parsed().query()).selectList().get(0);
            Expressions expressions = new Expressions(select, parts -> column(parts, dataset, spelling));
            try {
                condition.walk().forEach(node -> requireSafe(node, expressions));
                return new DeleteCondition(expressions.translate(condition), DeleteWhen.columnsOf(settings, dataset));
            } catch (Unportable e) {
                throw new Unportable("a `deleteWhen` with " + e.getMessage(), 0);
            }
        });
    }

    private static void requireSafe(Node node, Expressions expressions) {
        if (node instanceof Call call && !SAFE.contains(call.name())) {
            throw new Unportable(call.name() + ", which may fail on a row", 0);
        }
        if (node instanceof Expression.Cast cast
                && cast.child().literal().isEmpty()
                && expressions.kind(cast.child()) != expressions.kind(cast)) {
            throw new Unportable("a cast, which may fail on a row", 0);
        }
    }

    private static String column(List<String> parts, Dataset dataset, UnaryOperator<String> spelling) {
        Column column = dataset.columns().stream()
                .filter(each -> each.name().equalsIgnoreCase(parts.get(0)))
                .findFirst()
                .orElseThrow(() -> new Unportable("the name " + String.join(".", parts), 0));
        return spelling.apply(column.name())
                + parts.stream().skip(1).map(part -> "." + Sql.name(part)).collect(Collectors.joining());
    }
}
