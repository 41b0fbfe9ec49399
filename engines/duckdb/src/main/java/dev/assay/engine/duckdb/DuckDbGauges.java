package dev.assay.engine.duckdb;

import dev.assay.api.query.TableColumn;
import dev.assay.contracts.model.Column;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Gauges;
import dev.assay.engine.RowComparison;
import dev.assay.engine.Scope;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.tables.PlannedFiles;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

record DuckDbGauges(EngineSettings settings, Cancellation cancellation) implements Gauges {

    @Override
    public List<TableName> tablesOf(String sql, Layer home) {
        return UserSql.parse(settings, sql, home).tables();
    }

    @Override
    public void bind(String sql, Scope scope) {
        bound(sql, scope).close();
    }

    @Override
    public Optional<BigDecimal> query(String sql, Scope scope) {
        try (UserSql select = bound(sql, scope)) {
            List<String> cells;
            try {
                cells = select.firstCells(2);
            } catch (ParsedSelect.Refusal e) {
                if (e.code() == ErrorCode.SQL_OVER_LIMIT) {
                    throw e;
                }
                // The rest of the message quotes the value, which may be personal.
                throw new AssayException(
                        e.code(),
                        "The SQL failed on a row (" + e.getMessage().split(":", 2)[0]
                                + "). Run it with `assay query` to see which.");
            }
            if (cells.size() != 1) {
                throw new AssayException(
                        ErrorCode.SQL_INVALID,
                        "The SQL gives " + (cells.isEmpty() ? "no row" : "more than one row")
                                + ", and a rule needs one number. Count or sum its rows.");
            }
            return Optional.of(cells.get(0))
                    .filter(text -> text.matches("-?\\.?[0-9].*"))
                    .map(BigDecimal::new);
        }
    }

    @Override
    public Tally count(Metric metric, PlannedFiles rows) {
        try (Session session = Session.open(settings, cancellation).unordered()) {
            return session.list(MetricSql.of(session, metric, rows), row -> new Tally(row.getLong(1), row.getLong(2)))
                    .get(0);
        }
    }

    @Override
    public List<BrokenValues> brokenValues(List<Column> columns, PlannedFiles rows) {
        Map<String, List<RuleSql.Rule>> rules = new LinkedHashMap<>();
        List<String> conditions = new ArrayList<>();
        for (Column column : columns) {
            List<RuleSql.Rule> own = RuleSql.ofTyped(column, "t." + Sql.name(column.name()));
            if (!own.isEmpty()) {
                rules.put(column.name(), own);
                conditions.add(own.stream().map(RuleSql.Rule::broken).collect(Collectors.joining(" OR ")));
                own.forEach(rule -> conditions.add(rule.broken()));
            }
        }
        List<BrokenValues> broken = new ArrayList<>();
        if (rules.isEmpty()) {
            return broken;
        }
        try (Session session = Session.open(settings, cancellation).unordered()) {
            String counts = Sql.join(conditions, condition -> "count(CASE WHEN " + condition + " THEN 1 END)");
            session.forEach("SELECT " + counts + " FROM " + ParquetSql.scan(session, rows) + " t", row -> {
                int position = 0;
                for (Map.Entry<String, List<RuleSql.Rule>> column : rules.entrySet()) {
                    long any = row.getLong(++position);
                    List<String> reasons = new ArrayList<>();
                    for (RuleSql.Rule rule : column.getValue()) {
                        long count = row.getLong(++position);
                        String part = rule.path().equals(column.getKey()) ? "" : rule.path() + " ";
                        if (count > 0) {
                            reasons.add(String.format(Locale.ROOT, "%,d %s%s", count, part, rule.reason()));
                        }
                    }
                    if (any > 0) {
                        broken.add(new BrokenValues(column.getKey(), any, reasons));
                    }
                }
            });
        }
        return broken;
    }

    @Override
    public RowComparison.Result compare(RowComparison tables) {
        try (Session session = Session.open(settings, cancellation).unordered()) {
            return new RowComparisonSql(session, tables).run();
        }
    }

    private UserSql bound(String sql, Scope scope) {
        UserSql select = UserSql.bind(settings, cancellation, sql, scope);
        List<TableColumn> columns = select.columns();
        if (columns.size() != 1 || !columns.get(0).numeric()) {
            select.close();
            throw new AssayException(
                    ErrorCode.SQL_INVALID,
                    "The SQL gives "
                            + (columns.size() == 1 ? "a " + columns.get(0).type() : columns.size() + " columns")
                            + ", and a rule needs one number, as in SELECT count(*) FROM {object} WHERE ...");
        }
        return select;
    }
}
