package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.engine.Engine.BronzeRows;
import dev.assay.engine.EngineSettings;
import dev.assay.formats.values.Deviations;
import dev.assay.formats.values.Spellings;
import dev.assay.tables.SealedColumns;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Picks the cells that {@link Deviations} must look at, each different one once. */
record DeviationSql(EngineSettings settings, Cancellation cancellation, Dataset dataset) {

    Deviations find(BronzeRows whole) {
        Deviations found = new Deviations(
                dataset.isPersonal() || SealedColumns.any(whole.files().schema()));
        List<Column> columns = dataset.columns();
        List<Integer> wanted = IntStream.range(0, columns.size())
                .filter(index -> telling(columns.get(index), "").isPresent())
                .boxed()
                .toList();
        if (wanted.isEmpty()) {
            return found;
        }
        CheckSql check = new CheckSql(dataset);
        BronzeRows bronze = BronzeRows.of(check.only(wanted, whole.files()), whole.batchIds());
        try (Session session = Session.open(settings, cancellation).unordered()) {
            Unsealing.of(bronze).prepare(session, settings.keys());
            for (int index : wanted) {
                Column column = columns.get(index);
                String function = "assay_deviations_" + index;
                session.define(function, (text, cells) -> {
                    found.add(column, Objects.requireNonNull(text), cells);
                    return "";
                });
                session.count("""
                        SELECT count(%s(told, least(cells, %s)::INTEGER))
                        FROM (SELECT told, count(*) AS cells FROM (%s) WHERE told IS NOT NULL GROUP BY told)
                        """.formatted(
                                function,
                                Integer.MAX_VALUE,
                                telling(column, check.wholeColumn(session, index, bronze))
                                        .orElseThrow()));
            }
        }
        return found;
    }

    /** Selects as {@code told} what can deviate, from rows with the text {@code t}. */
    private static Optional<String> telling(Column column, String rows) {
        if (column.withParts().anyMatch(part -> !Spellings.of(part).byFold().isEmpty())) {
            return Optional.of("SELECT t AS told FROM " + rows);
        }
        // Where only the names of fields matter, most cells have one shape.
        return Optional.of("SELECT CASE WHEN json_valid(t) THEN json_structure(t)::VARCHAR END AS told FROM " + rows)
                .filter(any -> column.withParts().anyMatch(part -> part.type() instanceof ColumnType.Struct));
    }
}
