package dev.assay.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Cancellation;
import dev.assay.engine.EngineSettings;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyHashesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"8GiB, 4.0 GiB", "2GB, 953.6 MiB", "256MiB, 256.0 MiB"})
    void aLargeSortGetsPartOfTheMemoryAndGivesItBack(String limit, String forTheSort) {
        try (Session session = Session.open(new EngineSettings(folder, limit), new Cancellation())) {
            long whole = session.memoryBytes();
            KeyHashes hashes = new KeyHashes("k");

            hashes.findRepeated(
                    session,
                    "(SELECT unnest([current_setting('memory_limit'), current_setting('memory_limit'), 'once']) AS k)",
                    100_000_000);

            assertThat(session.list(
                            "SELECT k FROM (SELECT unnest(['once', '%s']) AS k) WHERE %s"
                                    .formatted(forTheSort, hashes.isRepeated()),
                            row -> row.getString(1)))
                    .isEqualTo(List.of(forTheSort));
            assertThat(session.memoryBytes()).isEqualTo(whole);
        }
    }
}
