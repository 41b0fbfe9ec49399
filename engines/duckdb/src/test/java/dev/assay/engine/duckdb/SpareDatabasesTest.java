package dev.assay.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.Cancellation;
import dev.assay.engine.EngineSettings;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpareDatabasesTest {
    @TempDir
    Path folder;

    @Test
    void eachJobGetsAnEmptyDatabaseWithItsOwnSettings() {
        new DuckDbEngine(new EngineSettings(folder, "1GB")).warmedUp();
        for (int job = 1; job <= 8; job++) {
            Path scratch = folder.resolve("it's " + job);
            try (Session session = Session.open(new EngineSettings(scratch, job + "GiB"), new Cancellation())) {
                assertThat(session.count("SELECT count(*) FROM duckdb_tables()"))
                        .isZero();
                assertThat(session.memoryBytes()).isEqualTo((long) job << 30);
                assertThat(setting(session, "temp_directory")).startsWith(scratch.toString());
                assertThat(setting(session, "TimeZone")).isEqualTo("UTC");
                assertThat(setting(session, "autoinstall_known_extensions")).isEqualTo("false");
                assertThat(setting(session, "enable_external_access")).isEqualTo("true");
                session.run("CREATE TABLE left_behind AS SELECT 1");
                session.confine(List.of());
            }
        }
    }

    @Test
    void aLimitThatIsNoSizeIsRefused() {
        assertThatThrownBy(() -> Session.open(new EngineSettings(folder, "much"), new Cancellation()))
                .hasMessageContaining("Memory");
    }

    private static String setting(Session session, String name) {
        return session.list("SELECT current_setting('" + name + "')", row -> row.getString(1))
                .get(0);
    }
}
