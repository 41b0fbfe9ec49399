package dev.assay.engine;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.QualityRule;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.tables.PlannedFiles;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Takes the measures that rules about a whole table are judged by. No value of a row comes out, even in an error. */
public interface Gauges {

    /** The tables that a rule's SQL names; one without a layer is in {@code home}. */
    List<TableName> tablesOf(String sql, Layer home);

    /** Refuses SQL that does not bind, or gives anything but one numeric column. It reads no row. */
    void bind(String sql, Scope scope);

    /** The one number that the SQL gives; empty if that is NULL, infinite or not a number. */
    Optional<BigDecimal> query(String sql, Scope scope);

    Tally count(Metric metric, PlannedFiles rows);

    RowComparison.Result compare(RowComparison tables);

    /** The rules about single values that any of these typed rows break. */
    List<BrokenValues> brokenValues(List<Column> columns, PlannedFiles rows);

    /**
     * One of the standards' metrics.
     *
     * @param subjects each leads from a top-level column down to the part that is meant; with several, all are
     *     top-level
     */
    record Metric(QualityRule rule, List<List<Column>> subjects) {}

    /** @param among how many rows, or values of a nested part, were looked at */
    record Tally(long found, long among) {}

    /** @param reasons each with the number of rows that it applies to */
    record BrokenValues(String column, long rows, List<String> reasons) {}
}
