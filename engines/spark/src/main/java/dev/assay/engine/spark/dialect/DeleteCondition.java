package dev.assay.engine.spark.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import dev.assay.engine.duckdb.DeleteWhen;
import dev.assay.engine.duckdb.TypedSelect;
import dev.assay.tables.Layouts;
import dev.assay.tables.PlannedFiles;
import java.util.List;
import java.util.Locale;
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
            JsonNode condition = select.query().at("/select_list/0");
            try {
                requireSafe(condition);
                return new DeleteCondition(
                        new Expressions(select, parts -> column(parts, dataset, spelling)).translate(condition),
                        DeleteWhen.columnsOf(settings, dataset));
            } catch (Unportable e) {
                throw new Unportable("a `deleteWhen` with " + e.getMessage(), 0);
            }
        });
    }

    private static void requireSafe(JsonNode node) {
        String function = node.path("function_name").asText().toLowerCase(Locale.ROOT);
        if (!function.isEmpty() && !SAFE.contains(function)) {
            throw new Unportable(function + ", which may fail on a row", 0);
        }
        JsonNode operand = node.path("child");
        if (node.path("class").asText().equals("CAST")
                && !Kind.isConstant(operand)
                && Kind.of(operand) != Kind.of(node)) {
            throw new Unportable("a cast, which may fail on a row", 0);
        }
        node.forEach(DeleteCondition::requireSafe);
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
