package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Dataset;
import dev.assay.engine.Engine.BronzeRows;
import dev.assay.formats.values.Clue;
import dev.assay.formats.values.Convention;
import dev.assay.formats.values.ConventionSource;
import dev.assay.formats.values.Spellings;
import dev.assay.formats.values.Survey;
import dev.assay.formats.values.ValueReader;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Says under which {@link Convention} {@link CheckSql} reads each cell. It follows from the contract and the whole of
 * the cell's batch, and from nothing else, so a rebuild reads the same.
 *
 * @param surveyed empty until the batches have been searched for clues
 */
record Conventions(Dataset dataset, Optional<Settled> surveyed) {
    /** Most cells that give a clue. It spares them the call into Java. */
    private static final String POINT_BEYOND_DOUBT = "-?[0-9]+\\.[0-9]{1,2}";

    /** Good for a batch in standard notation and spelling. Reading any other stops at {@link CellReaders#metClue}. */
    static Conventions unsurveyed(Dataset dataset) {
        return new Conventions(dataset, Optional.empty());
    }

    static Conventions survey(Session session, CheckSql check, BronzeRows bronze) {
        return new Conventions(check.dataset(), Optional.of(new Settled(clues(session, check, bronze))));
    }

    /** The columns whose convention is found from their cells. */
    static List<Integer> detectedIn(Dataset dataset) {
        return IntStream.range(0, dataset.columns().size())
                .filter(new ConventionSource(dataset)::isDetected)
                .boxed()
                .toList();
    }

    static Survey clues(Session session, CheckSql check, BronzeRows bronze) {
        Conventions none = unsurveyed(check.dataset());
        Survey survey = bronze.survey(check.dataset());
        for (int column : detectedIn(check.dataset())) {
            session.forEach(none.clues(session, check, column, bronze), row -> {
                if (!row.getString(2).isEmpty()) {
                    survey.add(row.getLong(1), column, Clue.valueOf(row.getString(2)), row.getLong(3));
                }
            });
        }
        return survey;
    }

    /** What was detected, where that is not standard notation. */
    List<String> remarks() {
        return surveyed.map(Settled::remarks).orElse(List.of());
    }

    /** @param typed true of a cell in standard notation whatever its column's convention */
    ValueSql.Reading reading(int column, String text, String typed) {
        String slot = source().isDetected(column) && surveyed.isEmpty()
                ? CellReaders.unsurveyedSlot(column)
                : choose(column, convention -> CellReaders.slot(column, convention));
        String standard = choose(column, convention -> standard(convention, text));
        String own =
                "CASE WHEN %s THEN %s ELSE %s END".formatted(typed, CellReaders.slot(column, Convention.TYPED), slot);
        return new ValueSql.Reading(
                ValueReader.needsArrival(dataset.columns().get(column)) ? CellReaders.withArrival(own) : own,
                standard.equals(text) ? text : "CASE WHEN %s THEN %s ELSE %s END".formatted(typed, text, standard));
    }

    /** The cell as {@link ValueSql#text} has it. Respelling copies every cell, so it waits for one that needs it. */
    String text(int column, String cell) {
        Column declared = dataset.columns().get(column);
        List<String> nullValues = dataset.read().nullValues();
        return surveyed.isEmpty()
                ? ValueSql.mapped(declared, cell, nullValues)
                : ValueSql.text(declared, cell, nullValues);
    }

    /** The offset of the cell's fault, which is 0 where it has none. */
    String fault(int column, String text, String value, String typed) {
        Column declared = dataset.columns().get(column);
        List<String> listed = Spellings.of(declared).listed();
        if (surveyed.isEmpty() && !listed.isEmpty()) {
            return "CASE WHEN %s NOT IN (%s) THEN %s ELSE 0 END"
                    .formatted(text, Sql.texts(listed), CellReaders.faultSql(text, CellReaders.unsurveyedSlot(column)));
        }
        return "CASE WHEN %s IS NULL THEN %s ELSE 0 END"
                .formatted(value, ValueSql.fault(declared, reading(column, text, typed), text));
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

    private String clues(Session session, CheckSql check, int column, BronzeRows bronze) {
        String mayHaveOne = source().isNumeric(column) ? "[.,]" : "^\\D*\\d\\d?[-/.]";
        boolean hasFractions =
                source().isNumeric(column) && check.column(column).type() != Scalar.INTEGER;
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
        return source().declared(column)
                .map(toSql)
                .orElseGet(() -> surveyed.orElseGet(Settled::new).choose(column, toSql));
    }

    private ConventionSource source() {
        return new ConventionSource(dataset);
    }
}
