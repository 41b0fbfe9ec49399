package dev.assay.engine.duckdb;

import dev.assay.api.query.ModelTrial;
import dev.assay.api.query.TableColumn;
import dev.assay.core.Cancellation;
import dev.assay.core.ColumnNames;
import dev.assay.engine.EngineSettings;
import dev.assay.tables.PlannedFiles;
import java.util.List;
import java.util.Optional;

/** Compares two versions of a table. */
public final class Movements {
    private Movements() {}

    public static ModelTrial.Movement between(
            Optional<PlannedFiles> published, PlannedFiles next, EngineSettings settings, Cancellation cancellation) {
        PlannedFiles old = published.orElse(PlannedFiles.none(next.schema()));
        List<TableColumn> before = DuckTypes.columns(old.schema());
        List<TableColumn> after = DuckTypes.columns(next.schema());
        try (Session session = Session.open(settings, cancellation).unordered()) {
            session.run("CREATE VIEW was AS FROM " + ParquetSql.scan(session, old));
            session.run("CREATE VIEW will AS FROM " + ParquetSql.scan(session, next));
            long rowsBefore = session.count("SELECT count(*) FROM was");
            long rowsAfter = session.count("SELECT count(*) FROM will");
            // As text where the types differ in kind, since a cast of one to the other could fail.
            List<String> shared = after.stream()
                    .flatMap(column -> named(before, column)
                            .map(other -> Sql.name(column.name())
                                    + (other.equals(column) || (other.numeric() && column.numeric())
                                            ? ""
                                            : "::VARCHAR"))
                            .stream())
                    .toList();
            long kept = shared.isEmpty()
                    ? 0
                    : session.count("SELECT count(*) FROM (SELECT %1$s FROM was INTERSECT ALL SELECT %1$s FROM will)"
                            .formatted(String.join(", ", shared)));
            List<ModelTrial.Total> totals = after.stream()
                    .filter(column -> column.numeric() && !ColumnNames.isReserved(column.name()))
                    .map(column -> new ModelTrial.Total(
                            column.name(),
                            named(before, column)
                                    .filter(TableColumn::numeric)
                                    .flatMap(other -> sum(session, "was", other))
                                    .orElse(null),
                            sum(session, "will", column).orElse(null)))
                    .toList();
            return new ModelTrial.Movement(
                    published.isPresent() ? Long.valueOf(rowsBefore) : null,
                    rowsAfter,
                    rowsAfter - kept,
                    rowsBefore - kept,
                    after.stream().filter(column -> !before.contains(column)).toList(),
                    before.stream().filter(column -> !after.contains(column)).toList(),
                    totals);
        }
    }

    private static Optional<TableColumn> named(List<TableColumn> columns, TableColumn like) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(like.name()))
                .findFirst();
    }

    private static Optional<String> sum(Session session, String table, TableColumn column) {
        // Compensated, or the order of the rows would move a double's last digits.
        String sum = column.type().matches("FLOAT|DOUBLE") ? "fsum" : "sum";
        return session.list(
                        "SELECT %s(%s)::VARCHAR FROM %s".formatted(sum, Sql.name(column.name()), table),
                        row -> Optional.ofNullable(row.getString(1)))
                .get(0);
    }
}
