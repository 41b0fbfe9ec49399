package dev.assay.engine.duckdb;

import dev.assay.core.Cancellation;
import dev.assay.core.Folders;
import dev.assay.engine.EngineSettings;
import dev.assay.tables.PlannedFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The small tables of models' tests: writes the rows that a test gives, and reads rows as text that can be compared. */
public final class ExampleTables implements AutoCloseable {
    private static final ExactText TEXT = new ExactText(UnaryOperator.identity());

    private final Path scratch;
    private final Session session;

    public ExampleTables(EngineSettings settings) {
        this.scratch = settings.scratch();
        this.session = Session.open(settings, new Cancellation());
    }

    public PlannedFiles write(Schema schema, List<Example.Parts> rows) {
        if (rows.isEmpty()) {
            return PlannedFiles.none(schema);
        }
        Path folder = Folders.create(scratch.resolve("given-" + UUID.randomUUID()));
        session.run(ParquetSql.write(values(schema, rows), schema, folder));
        return ParquetSql.writtenTo(folder, schema);
    }

    public List<List<@Nullable String>> cells(Schema schema, List<Example.Parts> rows) {
        return rows.isEmpty() ? List.of() : cells(schema, values(schema, rows));
    }

    /** @param columns some of the table's */
    public List<List<@Nullable String>> cells(Schema columns, PlannedFiles table) {
        return cells(columns, ParquetSql.scan(session, table));
    }

    @Override
    public void close() {
        session.close();
    }

    private List<List<@Nullable String>> cells(Schema schema, String relation) {
        List<NestedField> columns = schema.columns();
        return session.list("SELECT " + Sql.join(columns, ExampleTables::cell) + " FROM " + relation, row -> {
            List<@Nullable String> cells = new ArrayList<>();
            for (int position = 1; position <= columns.size(); position++) {
                cells.add(row.getString(position));
            }
            return cells;
        });
    }

    /** Adding zero turns -0.0 into the 0.0 that it equals. */
    private static String cell(NestedField column) {
        String name = Sql.name(column.name());
        Type.TypeID type = column.type().typeId();
        return TEXT.of(type == Type.TypeID.DOUBLE || type == Type.TypeID.FLOAT ? name + " + 0" : name, column.type());
    }

    private static String values(Schema schema, List<Example.Parts> rows) {
        return "(FROM (VALUES %s) t(%s))"
                .formatted(
                        Sql.join(rows, row -> "(" + fields(row, schema.columns()) + ")"),
                        Sql.join(schema.columns(), column -> Sql.name(column.name())));
    }

    private static String fields(Example.Parts row, List<NestedField> fields) {
        return Sql.join(
                IntStream.range(0, fields.size()).boxed().toList(),
                index -> literal(row.parts().get(index), fields.get(index).type()));
    }

    private static String literal(Example value, Type type) {
        String sql = "NULL";
        if (value instanceof Example.Scalar scalar) {
            sql = Sql.text(scalar.canonical());
        } else if (value instanceof Example.Parts nested) {
            sql = nested(nested, type);
        }
        return "CAST(" + sql + " AS " + DuckTypes.of(type) + ")";
    }

    private static String nested(Example.Parts value, Type type) {
        List<NestedField> fields = type.asNestedType().fields();
        if (type.isStructType()) {
            return "row(" + fields(value, fields) + ")";
        }
        return type.isListType()
                ? "["
                        + Sql.join(
                                value.parts(),
                                item -> literal(item, fields.get(0).type())) + "]"
                : value.parts().isEmpty()
                        ? "MAP {}"
                        : "map_from_entries(["
                                + Sql.join(value.parts(), entry -> "row(" + fields((Example.Parts) entry, fields) + ")")
                                + "])";
    }
}
