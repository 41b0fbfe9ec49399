package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Argument;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Literals;
import dev.assay.contracts.model.QualityRule;
import dev.assay.engine.Gauges.Metric;
import dev.assay.tables.PlannedFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One of the standards' metrics as a SELECT of two numbers: what it finds, and among how many. */
final class MetricSql {
    private MetricSql() {}

    static String of(Session session, Metric metric, PlannedFiles rows) {
        List<List<Column>> subjects = metric.subjects();
        List<Integer> indexes = IntStream.range(0, subjects.size()).boxed().toList();
        String values = ParquetSql.scan(session, rows);
        if (!subjects.isEmpty()) {
            values = "(SELECT %s FROM %s)"
                    .formatted(
                            Sql.join(
                                    indexes,
                                    i -> Sql.name(subjects.get(i).get(0).name()) + " AS v" + i),
                            values);
            List<Column> path = subjects.get(0);
            for (int depth = 1; depth < path.size(); depth++) {
                values = "(SELECT %s AS v0 FROM %s WHERE v0 IS NOT NULL)"
                        .formatted(part(path.get(depth - 1), path.get(depth)), values);
            }
        }
        String found = switch (metric.rule().kind()) {
            case ROW_COUNT -> "count(*)";
            case DUPLICATE_VALUES ->
                subjects.size() == 1
                        ? "count(v0) - count(DISTINCT v0)"
                        : "count(*) - count(DISTINCT row(" + Sql.join(indexes, i -> "v" + i) + "))";
            default ->
                "count(CASE WHEN "
                        + String.join(
                                " OR ",
                                indexes.stream()
                                        .map(i -> counted(metric.rule(), last(subjects.get(i)), "v" + i))
                                        .toList())
                        + " THEN 1 END)";
        };
        return "SELECT " + found + ", count(*) FROM " + values;
    }

    private static String part(Column whole, Column part) {
        if (whole.type() instanceof ColumnType.MapOf map) {
            return map.key().equals(part) ? "unnest(map_keys(v0))" : "unnest(map_values(v0))";
        }
        return whole.type() instanceof ColumnType.ListOf
                ? "unnest(v0)"
                : "struct_extract(v0, " + Sql.text(part.name()) + ")";
    }

    private static String counted(QualityRule rule, Column column, String value) {
        List<String> conditions = new ArrayList<>();
        if (rule.kind() == QualityRule.Kind.INVALID_VALUES) {
            argument(rule, "validValues").ifPresent(valid -> conditions.add("NOT " + isAmong(column, value, valid)));
            argument(rule, "pattern").stream()
                    .flatMap(List::stream)
                    .forEach(pattern -> conditions.add(
                            "NOT regexp_matches(CAST(%s AS VARCHAR), %s)".formatted(value, Sql.text(pattern))));
            return "(" + value + " IS NOT NULL AND (" + String.join(" OR ", conditions) + "))";
        }
        conditions.add(value + " IS NULL");
        if (rule.kind() == QualityRule.Kind.MISSING_VALUES) {
            conditions.add(
                    isAmong(column, value, argument(rule, "missingValues").orElse(List.of(""))));
        }
        return String.join(" OR ", conditions);
    }

    /** A listed text that is no value of the column's type is in no row. */
    private static String isAmong(Column column, String value, List<String> texts) {
        if (column.untyped()) {
            return texts.stream()
                    .map(text -> " OR coalesce(TRY(%s = %s), false)".formatted(value, Sql.text(text)))
                    .collect(Collectors.joining("", "(false", ")"));
        }
        List<String> literals = texts.stream()
                .filter(text -> column.type() == Scalar.TEXT
                        || Literals.canonical(column.type(), text, null).isPresent())
                .map(text -> column.type() == Scalar.JSON ? Sql.text(text) : ValueSql.literal(column, text))
                .toList();
        return literals.isEmpty() ? "false" : "(" + value + " IN (" + String.join(", ", literals) + "))";
    }

    private static Optional<List<String>> argument(QualityRule rule, String name) {
        return rule.arguments().stream()
                .filter(argument -> argument.name().equals(name))
                .map(Argument::values)
                .findFirst();
    }

    private static Column last(List<Column> path) {
        return path.get(path.size() - 1);
    }
}
