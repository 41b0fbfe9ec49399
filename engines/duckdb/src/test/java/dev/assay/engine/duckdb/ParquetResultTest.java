package dev.assay.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Cancellation;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetResultTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            12345678901234567890.123456789::DECIMAL(38,9) | DECIMAL(38,9)
            sum(9223372036854775807) + 2                  | DECIMAL(38,0)
            {"HUGEINT)": [9007199254740993::HUGEINT]}     | STRUCT("HUGEINT)" DECIMAL(38,0)[])
            MAP {'k': DATE '2026-01-01'}                  | MAP(VARCHAR, DATE)
            TIMESTAMPTZ '2026-01-01 00:00:00.000001Z'     | TIMESTAMP WITH TIME ZONE
            TIMESTAMP_NS '2026-01-01 00:00:00.000000001'  | TIMESTAMP_NS
            -INTERVAL 1 MICROSECOND                       | VARCHAR
            TIMETZ '12:00:00+02'                          | VARCHAR
            """)
    void aValueIsReadBackAsItWas(String value, String type) throws IOException {
        EngineSettings settings = new EngineSettings(folder, "1GB");
        Path file = Files.createDirectory(folder.resolve("out")).resolve("x.parquet");

        ParquetResult.write(
                settings, new Cancellation(), "SELECT " + value + " AS v, 1 AS v", Scope.of(Map.of()), file);

        try (Session session = Session.open(settings, new Cancellation())) {
            assertThat(session.list(
                            "SELECT typeof(v), v::VARCHAR = (SELECT %s)::VARCHAR FROM %s"
                                    .formatted(value, Sql.text(file.toString())),
                            row -> row.getString(1) + " " + row.getBoolean(2)))
                    .containsExactly(type + " true");
        }
    }
}
