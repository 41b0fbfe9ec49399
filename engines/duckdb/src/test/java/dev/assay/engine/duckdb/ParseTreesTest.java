package dev.assay.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Cancellation;
import dev.assay.engine.EngineSettings;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParseTreesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"3 * 1.1e0", "-1.5e0", "1e1000", "1e-320", "0.1 + 0.2"})
    void aLiteralKeepsItsTypeAndValue(String expression) {
        String sql = "SELECT typeof(x) || ' ' || x FROM (SELECT " + expression + " AS x)";
        try (Session session = Session.open(new EngineSettings(folder, "1GB"), new Cancellation())) {
            List<String> expected = session.list(sql, row -> row.getString(1));

            String again = ParseTrees.exactSqlOf(
                    session, ParseTrees.parse(session, sql).statements().get(0));

            assertThat(session.list(again, row -> row.getString(1))).isEqualTo(expected);
        }
    }
}
