package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import dev.assay.sql.guard.RowCondition;
import dev.assay.tables.Layouts;
import dev.assay.tables.PlannedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** A dataset's {@code deleteWhen}. It is a user's SQL, so it runs apart, on a copy of the columns that it names. */
public final class DeleteWhen {
    private static final TableName ROWS = new TableName(Layer.SILVER, "batch");

    private final EngineSettings settings;
    private final String condition;
    private final List<String> columns;
    private final Schema schema;

    private DeleteWhen(EngineSettings settings, Dataset dataset, String text) {
        this.settings = settings;
        // The line break ends a comment.
        this.condition = "(" + text + "\n)";
        RowCondition parsed = new RowCondition(UserSql.parse(settings, "SELECT " + condition));
        this.columns = dataset.columns().stream()
                .map(Column::name)
                .filter(parsed::mentions)
                .toList();
        List<String> copied =
                Stream.concat(columns.stream(), Stream.of(ColumnNames.ROW)).toList();
        this.schema = new Schema(Layouts.silver(dataset).columns().stream()
                .filter(field -> copied.contains(field.name()))
                .toList());
    }

    static Optional<DeleteWhen> of(EngineSettings settings, Dataset dataset) {
        return Optional.ofNullable(dataset.load().deleteWhen()).map(text -> new DeleteWhen(settings, dataset, text));
    }

    /** The columns that the dataset's condition names, if it has one. */
    public static List<String> columnsOf(EngineSettings settings, Dataset dataset) {
        return of(settings, dataset).map(DeleteWhen::columns).orElse(List.of());
    }

    /** Throws unless the dataset's condition, if it has one, would run. */
    public static void verify(EngineSettings settings, Dataset dataset) {
        try {
            of(settings, dataset).ifPresent(parsed -> parsed.verify(dataset));
        } catch (AssayException e) {
            throw new AssayException(e.code(), "deleteWhen of " + dataset.name() + ": " + e.getMessage(), e);
        }
    }

    private void verify(Dataset dataset) {
        Schema declared = new Schema(
                Layouts.silver(dataset).columns().subList(0, dataset.columns().size()));
        String sql = "SELECT " + condition + " FROM " + ROWS;
        try (UserSql select =
                UserSql.bind(settings, new Cancellation(), sql, Map.of(ROWS, PlannedFiles.none(declared)))) {
            if (columns.isEmpty() || !select.columns().get(0).type().equals("BOOLEAN")) {
                throw new AssayException(
                        ErrorCode.SQL_INVALID, "it must be a condition on the contract's columns, such as op = 'd'.");
            }
        }
        UserSql.bind(settings, new Cancellation(), marking(), Map.of(ROWS, PlannedFiles.none(schema)))
                .close();
    }

    List<String> columns() {
        return columns;
    }

    /** Defines {@code marks}: the {@code id} of each row of {@code checked} that is {@code gone}, or NULL if it fails. */
    void mark(Session session, CheckSql check, String checked, String marks) {
        Path copy = session.newFolder();
        Path result = session.newFolder();
        session.run(ParquetSql.write(
                "(SELECT %s, id AS _row FROM %s)"
                        .formatted(Sql.join(columns, name -> check.valueOf(name) + " AS " + Sql.name(name)), checked),
                schema,
                copy));
        try (UserSql select = UserSql.bind(
                settings,
                session.cancellation(),
                marking(),
                Scope.of(Map.of(ROWS, ParquetSql.writtenTo(copy, schema))),
                confined -> List.of(result.toString()))) {
            Schema marked = select.tableSchema();
            select.writeTo(result, marked);
            session.run("CREATE TABLE " + marks + " AS FROM "
                    + ParquetSql.scan(session, ParquetSql.writtenTo(result, marked)));
        }
    }

    private String marking() {
        return "FROM (SELECT TRY(coalesce(%s, false)) AS gone, _row AS id FROM %s) WHERE gone IS NOT FALSE"
                .formatted(condition, ROWS);
    }
}
