package dev.assay.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import dev.assay.engine.Select;
import dev.assay.ingest.bronze.TestBronze;
import dev.assay.tables.Lake;
import dev.assay.tables.TableTransaction;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Users' SQL is stopped, wherever it stands. */
class LimitsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PT0.3S | SELECT count(*) FROM range(1000000000000000) WHERE hash(range) = 1 | ran for over 0.3s
            PT10M  | SELECT len(list(range::VARCHAR)) FROM range(100000000)             | needs more memory
            """)
    void aModelARuleAndAQuery(Duration limit, String sql, String message) {
        EngineSettings settings = new EngineSettings(folder, "40MB").with(limit);
        Engine engine = new DuckDbEngine(settings);
        try (TableTransaction transaction = Lake.temporary(folder).begin(TableName.parse("gold.m"));
                UserSql query = UserSql.bind(settings, new Cancellation(), sql, Map.of())) {
            assertThatThrownBy(() -> query.forEachRow(row -> {})).hasMessageContaining(message);
            assertThatThrownBy(() -> engine.stageModel(Select.of(sql, Map.of()), transaction, new Cancellation()))
                    .hasMessageContaining(message);
            assertThatThrownBy(() -> engine.gauges(new Cancellation()).query(sql, Scope.of(Map.of())))
                    .hasMessageContaining(message);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id IN (FROM 'other.csv')",
                "id IN (FROM silver.other)",
                "getenv('HOME') = ''",
                "true); COPY (SELECT 1) TO 'x'; SELECT (true",
                "id < epoch(now())"
            })
    void deleteWhenSeesOnlyItsRow(String condition) {
        TestBronze lake = new TestBronze(folder)
                .contract(
                        "1.0.0",
                        List.of("deleteWhen: \"" + condition + "\""),
                        "name: id, logicalType: integer, primaryKey: true");
        assertThatThrownBy(() -> DeleteWhen.verify(lake.settings, lake.dataset()))
                .isInstanceOfSatisfying(
                        AssayException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.SQL_NOT_ALLOWED));
    }
}
