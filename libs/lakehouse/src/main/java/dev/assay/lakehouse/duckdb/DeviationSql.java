package dev.assay.lakehouse.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.lakehouse.engine.Engine.BronzeRows;
import dev.assay.lakehouse.engine.EngineSettings;
import dev.assay.lakehouse.tables.SealedColumns;
import dev.assay.lakehouse.values.Deviations;
import dev.assay.lakehouse.values.Spellings;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Picks the cells that {@link Deviations} must look at, each different one once. */
record DeviationSql(EngineSettings settings, Cancellation cancellation, Dataset dataset) {

    Deviations find(BronzeRows bronze) {
        Deviations found = new Deviations(
                dataset.isPersonal() || SealedColumns.any(bronze.files().schema()));
        List<Column> columns = dataset.columns();
        List<Integer> wanted = IntStream.range(0, columns.size())
                .filter(index -> telling(columns.get(index)).isPresent())
                .boxed()
                .toList();
        if (wanted.isEmpty()) {
            return found;
        }
        try (Session session = Session.open(settings, cancellation).unordered()) {
            Unsealing.of(bronze).prepare(session, settings.keys());
            CheckSql check = new CheckSql(dataset);
            for (int index : wanted) {
                session.forEach(
                        "SELECT told, count(*) FROM (SELECT %s AS told FROM %s) WHERE told IS NOT NULL GROUP BY told"
                                .formatted(
                                        telling(columns.get(index)).orElseThrow(),
                                        check.wholeColumn(session, index, bronze)),
                        row -> found.add(columns.get(index), row.getString(1), row.getLong(2)));
            }
        }
        return found;
    }

    /** What of the text {@code t} can deviate. */
    private static Optional<String> telling(Column column) {
        if (column.withParts().anyMatch(part -> !Spellings.of(part).byFold().isEmpty())) {
            return Optional.of(
                    column.parts().isEmpty()
                            ? "CASE WHEN t NOT IN ("
                                    + Sql.texts(Spellings.of(column).listed()) + ") THEN t END"
                            : "t");
        }
        // Where only the names of fields matter, most cells have one shape.
        return Optional.of("CASE WHEN json_valid(t) THEN json_structure(t)::VARCHAR END")
                .filter(any -> column.withParts().anyMatch(part -> part.type() instanceof ColumnType.Struct));
    }
}
