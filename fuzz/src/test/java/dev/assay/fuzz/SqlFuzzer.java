package dev.assay.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Fault;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import dev.assay.engine.Select;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.engine.duckdb.SqlLineage;
import dev.assay.tables.PlannedFiles;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * Any SQL is refused as the user's fault, or is followed by the lineage and by the tracing of partitions without a
 * failure. An input that starts with {@code --} is SQL; any other makes the choices of {@link SqlGrammar}.
 */
public final class SqlFuzzer {
    private static final EngineSettings SETTINGS = new EngineSettings(Fixtures.SCRATCH, "256MB");
    private static final Schema SCHEMA =
            SqlLineage.of(SETTINGS, LineageJudge.ROWS, Map.of()).schema();
    private static final Map<TableName, Schema> TABLES =
            Map.of(TableName.parse("silver.t"), SCHEMA, TableName.parse("silver.u"), SCHEMA);
    private static final Scope SCOPE = Scope.of(
            TABLES.keySet().stream().collect(Collectors.toMap(name -> name, name -> PlannedFiles.none(SCHEMA))));

    private static final LineageJudge JUDGE = new LineageJudge(
            TABLES.keySet(),
            SCHEMA.columns().stream().map(Types.NestedField::name).toList());

    private SqlFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws SQLException {
        String text = new String(input, StandardCharsets.UTF_8);
        boolean spelt = !text.startsWith("--");
        String sql = spelt ? SqlGrammar.select(input) : text;
        try {
            SqlLineage.Result result = SqlLineage.of(SETTINGS, sql, TABLES);
            assertThat(result.lineage().columns())
                    .as(sql)
                    .hasSameSizeAs(result.schema().columns());
            // Only the grammar's SQL is sure to end, and to give the same rows twice.
            if (spelt) {
                JUDGE.judge(sql, result.lineage());
            }
            new DuckDbEngine(SETTINGS)
                    .increments(new Select(sql, SCOPE, false, schema -> schema), new Cancellation())
                    .trace();
        } catch (RuntimeException failure) {
            if (!(failure instanceof AssayException known
                    && known.code().fault().exitStatus() != Fault.INTERNAL.exitStatus())) {
                throw new AssertionError(sql, failure);
            }
        }
    }
}
