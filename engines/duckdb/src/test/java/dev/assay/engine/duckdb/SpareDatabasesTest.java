package dev.assay.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.Cancellation;
import dev.assay.engine.EngineSettings;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpareDatabasesTest {
    @TempDir
    Path folder;

    @Test
    void eachJobGetsAnEmptyDatabaseWithItsOwnSettings() {
        new DuckDbEngine(new EngineSettings(folder, "1GB")).warmedUp();
        for (int job = 1; job <= 16; job++) {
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
                assertThat(setting(session, "preserve_insertion_order")).isEqualTo("true");
                assertThat(setting(session, "disabled_optimizers")).isEmpty();
                assertThat(session.count("SELECT count(getvariable('mask_secret'))"))
                        .isZero();
                session.unordered().joinsAsWritten().run("SET VARIABLE mask_secret = 'x'");
                if (job % 4 == 0) {
                    session.confine(List.of());
                }
            }
        }
    }

    @Test
    void aDatabaseThatCanBeEmptiedIsKept() throws SQLException {
        List<Connection> all = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            all.add(SpareDatabases.take());
        }

        SpareDatabases.release(all.get(0), true);
        SpareDatabases.release(all.get(1), false);

        assertThat(all.get(0).isClosed()).isFalse();
        assertThat(all.get(1).isClosed()).isTrue();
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
