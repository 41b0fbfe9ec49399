package dev.assay.lakehouse.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import dev.assay.lakehouse.engine.Engine.BronzeRows;
import dev.assay.lakehouse.values.Clue;
import dev.assay.lakehouse.values.Convention;
import dev.assay.lakehouse.values.Evidence;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Says under which {@link Convention} {@link CheckSql} reads each cell. It follows from the contract and the whole of
 * the cell's batch, and from nothing else, so a rebuild reads the same.
 *
 * @param surveyed empty until the batches have been searched for clues
 */
record Conventions(Dataset dataset, Optional<Settled> surveyed) {
    /** Most cells that give a clue. It spares them the call into Java. */
    private static final String POINT_BEYOND_DOUBT = "-?[0-9]+\\.[0-9]{1,2}";

    /** Good for a batch in standard notation. Reading any other stops at {@link CellReaders#metClue}. */
    static Conventions unsurveyed(Dataset dataset) {
        return new Conventions(dataset, Optional.empty());
    }

    static Conventions survey(Session session, CheckSql check, BronzeRows bronze) {
        Conventions none = unsurveyed(check.dataset());
        Map<Long, Map<Integer, Evidence>> columns = new TreeMap<>();
        Map<Long, Evidence> batches = new HashMap<>();
        for (int column :
                IntStream.range(0, check.width()).filter(none::isDetected).toArray()) {
            session.forEach(none.clues(session, check, column, bronze), row -> {
                if (row.getString(2).isEmpty()) {
                    return;
                }
                Clue clue = Clue.valueOf(row.getString(2));
                columns.computeIfAbsent(row.getLong(1), id -> new TreeMap<>())
                        .computeIfAbsent(column, key -> new Evidence())
                        .add(clue, row.getLong(3));
                batches.computeIfAbsent(row.getLong(1), id -> new Evidence()).add(clue, row.getLong(3));
            });
        }
        Settled settled = new Settled();
        columns.forEach((batchId, byColumn) -> byColumn.forEach((index, evidence) -> {
            Column column = check.column(index);
            Convention convention = Literals.isNumeric(column.type())
                    ? evidence.ofNumbers(column.type(), Objects.requireNonNull(batches.get(batchId)))
                    : evidence.ofDates();
            settled.put(index, batchId, convention);
            remark(column, convention, evidence).ifPresent(what -> settled.remark(what, column.name()));
        }));
        return new Conventions(check.dataset(), Optional.of(settled));
    }

    /** What was detected, where that is not standard notation. */
    List<String> remarks() {
        return surveyed.map(Settled::remarks).orElse(List.of());
    }

    /** Why a cell is rejected that another convention would read; empty for a column that has none. */
    Optional<String> doubtReason(int column) {
        if (!isDetected(column)) {
            return declared(column)
                    .map(convention -> "not written with the decimal "
                            + (convention == Convention.DECIMAL_COMMA ? "comma" : "point") + " of `decimalSeparator`");
        }
        return Optional.of(
                isNumeric(column)
                        ? "its decimal separator is in doubt, or unlike the column's; set `decimalSeparator`"
                        : "the column does not settle whether day or month comes first; give it a `format`");
    }

    /** @param typed true of a cell in standard notation whatever its column's convention */
    ValueSql.Reading reading(int column, String text, String typed) {
        String slot = isDetected(column) && surveyed.isEmpty()
                ? CellReaders.unsurveyedSlot(column)
                : choose(column, convention -> CellReaders.slot(column, convention));
        String standard = choose(column, convention -> standard(convention, text));
        return new ValueSql.Reading(
                "CASE WHEN %s THEN %s ELSE %s END".formatted(typed, CellReaders.slot(column, Convention.TYPED), slot),
                standard.equals(text) ? text : "CASE WHEN %s THEN %s ELSE %s END".formatted(typed, text, standard));
    }

    private static String standard(Convention convention, String text) {
        String date =
                "if(%1$s[3] = %1$s[6], regexp_replace(%1$s, '^([0-9]{2})[-/.]([0-9]{2})[-/.]([0-9]{4})', '%2$s'), %1$s)";
        return switch (convention) {
            case TYPED, OPEN, DECIMAL_POINT -> text;
            case MIXED -> "if(contains(%1$s, '.'), NULL, %1$s)".formatted(text);
            case DECIMAL_COMMA -> "if(contains(%1$s, '.'), NULL, replace(%1$s, ',', '.'))".formatted(text);
            case DAY_FIRST -> date.formatted(text, "\\3-\\2-\\1");
            case MONTH_FIRST -> date.formatted(text, "\\3-\\1-\\2");
        };
    }

    /** True of a cell that has no value for the {@link #doubtReason}. */
    String isInDoubt(int column, String text, String value, String typed) {
        if (declared(column).isEmpty() && (!isDetected(column) || surveyed.isEmpty())) {
            return "false";
        }
        String unread = choose(
                column,
                convention -> "[%s]"
                        .formatted(Sql.texts(Stream.of(Clue.values())
                                .filter(clue -> !convention.reads(clue))
                                .map(Clue::name)
                                .toList())));
        return "CASE WHEN %s IS NULL AND NOT %s AND regexp_matches(%s, '[0-9]') THEN coalesce(list_contains(%s, %s), false) ELSE false END"
                .formatted(value, typed, text, unread, CellReaders.clueSql(text, column));
    }

    private String clues(Session session, CheckSql check, int column, BronzeRows bronze) {
        String mayHaveOne = isNumeric(column) ? "[.,]" : "^\\D*\\d\\d?[-/.]";
        boolean hasFractions = isNumeric(column) && check.column(column).type() != Scalar.INTEGER;
        return """
        SELECT _batch_id, coalesce(CASE WHEN %s AND regexp_full_match(t, %s) THEN 'POINT' ELSE %s END, ''), sum(cells)
        FROM (SELECT _batch_id, t, count(*) AS cells FROM %s WHERE NOT typed AND regexp_matches(t, %s) GROUP BY ALL)
        GROUP BY ALL
        """.formatted(
                        hasFractions,
                        Sql.text(POINT_BEYOND_DOUBT),
                        CellReaders.clueSql("t", column),
                        check.wholeColumn(session, column, bronze),
                        Sql.text(mayHaveOne));
    }

    private String choose(int column, Function<Convention, String> toSql) {
        return declared(column)
                .map(toSql)
                .orElseGet(() -> surveyed.orElseGet(Settled::new).choose(column, toSql));
    }

    private boolean isNumeric(int column) {
        return Literals.isNumeric(dataset.columns().get(column).type());
    }

    private Optional<Convention> declared(int column) {
        return Optional.ofNullable(dataset.read().decimalSeparator())
                .filter(separator -> isNumeric(column))
                .map(separator -> separator == ',' ? Convention.DECIMAL_COMMA : Convention.DECIMAL_POINT);
    }

    private boolean isDetected(int index) {
        Column column = dataset.columns().get(index);
        return isNumeric(index)
                ? declared(index).isEmpty()
                : Literals.isTemporal(column.type())
                        && column.type() != Scalar.TIME
                        && column.input().format() == null;
    }

    private static Optional<String> remark(Column column, Convention convention, Evidence evidence) {
        return Optional.ofNullable(
                switch (convention) {
                    case DECIMAL_COMMA ->
                        column.type() == Scalar.INTEGER
                                        && evidence.has(Clue.POINT_OR_THOUSANDS, Clue.COMMA_WITH_THOUSANDS)
                                ? "points between thousands"
                                : "decimal comma";
                    case DECIMAL_POINT ->
                        evidence.has(Clue.POINT_WITH_THOUSANDS, Clue.COMMA_OR_THOUSANDS)
                                ? "commas between thousands"
                                : null;
                    case DAY_FIRST -> "day before month";
                    case MONTH_FIRST -> "month before day";
                    case TYPED, OPEN, MIXED -> null;
                });
    }
}
