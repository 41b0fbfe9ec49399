package dev.assay.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.ingest.bronze.TestBronze;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepeatedKeysTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"a, 3", "a b, 1", "a _row, 0"})
    void theAuditCountsEachRowThatRepeatsAKey(String key, long repeated) {
        TestBronze lake = new TestBronze(folder).lenient("name: a, logicalType: string");
        lake.land("a,b\nx,1\ny,1\nx,2\nz,1\nx,1\ny,3\n");
        assertThat(lake.engine.countRepeatedKeys(
                        lake.lake.get(TableName.bronze("t")).files(), List.of(key.split(" ")), new Cancellation()))
                .isEqualTo(repeated);
    }
}
