package dev.assay.stack;

import static dev.assay.stack.Refusals.assertRefused;
import static dev.assay.stack.TestHome.named;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SupervisionIT {
    @TempDir
    Path folder;

    private TestHome home;

    @BeforeEach
    void makeHome() throws IOException {
        home = new TestHome(folder);
    }

    @AfterEach
    void stop() {
        home.close();
    }

    @Test
    void twoStartsAtOnceMakeOneStackWhoseServicesKnowTheirPlace() throws IOException, SQLException {
        home.env.put("ASSAY_NOTIFY_ALLOWED_HOSTS", "hooks.example.com, localhost");
        home.env.put("ASSAY_ANYTHING", "passed on");
        home.env.put("ASSAY_TOKEN", "of another stack");
        home.env.put("TZ", "Asia/Tokyo");

        CompletableFuture<StackStatus> other = CompletableFuture.supplyAsync(home::up);
        StackStatus status = home.up();

        assertThat(other.join()).isEqualTo(status);
        assertThat(home.progress).hasSize(8).doesNotHaveDuplicates();
        assertThat(status.healthy()).isTrue();
        assertThat(named(status, "jaeger").origin()).isEqualTo(Origin.ABSENT);
        assertThat(status.notice())
                .contains("schedules", "Jaeger", "micromamba")
                .hasLineCount(1);

        home.env.remove("ASSAY_PORT");
        StackAccess access = home.stack().access().orElseThrow();
        Properties silver = home.report(Service.SILVER);
        assertThat(home.report(Service.CONTRACT)).containsEntry("ASSAY_TOKEN", access.token());
        assertThat(silver)
                .doesNotContainKeys("ASSAY_TOKEN", "ASSAY_MASTER_KEY_FILE")
                .containsEntry("ASSAY_URLS_GOLD", access.url(Service.GOLD).toString())
                .containsEntry("ASSAY_LAKE_ROOT", home.root.resolve("lake").toString())
                .containsEntry(
                        "ASSAY_NOTIFY_SECRET",
                        Files.readString(home.root.resolve("secrets/notify-secret"))
                                .strip())
                .containsEntry("ASSAY_NOTIFY_ALLOWED_HOSTS", "127.0.0.1,localhost,[::1],hooks.example.com")
                .containsEntry("ASSAY_ANYTHING", "passed on")
                .containsEntry("user.timezone", "UTC")
                .containsEntry("sun.jnu.encoding", "UTF-8")
                .doesNotContainKeys("ASSAY_TRACING_ZIPKIN_URL", "ASSAY_JAEGER_URL", "ASSAY_TEMPORAL_UI_URL");
        DatabaseLogin login = new DatabaseLogin(
                silver.getProperty("ASSAY_DB_URL"), "assay_silver", silver.getProperty("ASSAY_DB_PASSWORD"));
        assertThat(TestHome.sql(login, "SELECT current_schema()")).containsExactly("assay_silver");

        assertThat(commandLine(status, "silver-service"))
                .doesNotContain("TieredStopAtLevel", access.token(), login.password());
        assertThat(commandLine(status, "gold-service")).contains("TieredStopAtLevel");
        assertThat(commandLine(status, "ingest-service")).doesNotContain("TieredStopAtLevel");
        assertThat(home.root.resolve("logs/silver-service.log"))
                .as("the JVM's warnings")
                .isEmptyFile();
        assertThat(home.root.resolve(".gitignore")).hasContent("*");
        for (Path secret : Disk.tree(home.root.resolve("secrets"))) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)))
                    .endsWith("------");
        }
    }

    @Test
    void onlyTheDeadAreRestartedAndAStoppedStackMovesWithItsData() throws IOException, SQLException {
        StackStatus before = home.up();
        String token = home.stack().access().orElseThrow().token();
        home.sql(Service.GOLD, "CREATE TABLE kept AS SELECT 'Zoë' AS name");
        Path leftover = Files.createFile(home.root.resolve("tmp/gold-service/spill"));
        home.kill("gold-service");
        home.kill("postgres");
        assertThat(home.stack().status().healthy()).isFalse();
        assertThat(named(home.stack().status(), "gold-service").pid()).isNull();

        home.progress.clear();
        StackStatus after = home.up();
        assertThat(home.progress).containsExactly("Starting postgres (embedded)", "Starting gold-service");
        assertThat(named(after, "workflows")).isEqualTo(named(before, "workflows"));
        assertThat(leftover).doesNotExist();

        PortBlock elsewhere = PortBlock.findFree();
        home.env.put("ASSAY_PORT", Integer.toString(elsewhere.first()));
        assertRefused(ErrorCode.SETTING_INVALID, home::up).hasMessageContaining("assay down");
        assertThat(home.stack().down()).hasSize(8).endsWith("temporal", "postgres");
        assertThat(home.root.resolve("logs/postgres.log")).content().endsWith("database system is shut down\n");

        home.stack().upPostgres(line -> {});
        assertThat(home.stack().access()).contains(new StackAccess(elsewhere, token, Optional.empty()));
        assertThat(home.sql(Service.GOLD, "SELECT name FROM kept")).containsExactly("Zoë");
    }

    @Test
    void aServiceThatDiesIsReportedAndOnlyWhatWasJustStartedIsStopped() {
        home.stack().upPostgres(line -> {});
        home.env.put("ASSAY_FAKE_DIES", Integer.toString(home.ports.port(Service.GOLD)));

        assertRefused(ErrorCode.STACK_FAILED, home::up)
                .hasMessageContainingAll(
                        "gold-service stopped",
                        home.root.resolve("logs/gold-service.log").toString(),
                        "the migration failed");
        assertThat(home.stack().down()).containsExactly("postgres");
    }

    @Test
    void aServerOnPathThatDiesIsReported() throws IOException {
        Path temporal = TestHome.script(folder.resolve("bin/temporal"), "echo 'unable to open the store'; exit 1");
        home.env.put("PATH", temporal.getParent().toString());
        home.env.put("ASSAY_SERVERS", "path");

        assertRefused(ErrorCode.STACK_FAILED, home::up)
                .hasMessageContainingAll("temporal stopped", "temporal.log", "unable to open the store");
        assertThat(home.stack().down()).isEmpty();
    }

    @Test
    void postgresStartsOverTheLockOfADeadServerWhoseIdWasReused() throws IOException, SQLException {
        home.stack().upPostgres(line -> {});
        Path data = home.root.resolve("postgres/data");
        Path record = home.root.resolve("run/postgres.json");
        String pid = Files.readAllLines(data.resolve("postmaster.pid")).get(0);
        home.kill("postgres");
        Path sleep = TestHome.script(folder.resolve("sleep"), "exec sleep 300");
        Process stranger = PostgresAccount.forData(data)
                .command(sleep, data, List.of())
                .start(folder, folder.resolve("sleep.log"));
        try {
            for (Path file : List.of(record, data.resolve("postmaster.pid"))) {
                Files.writeString(file, Files.readString(file).replaceFirst(pid, Long.toString(stranger.pid())));
            }

            home.stack().upPostgres(line -> {});

            assertThat(home.sql(Service.QUERY, "SELECT 1")).containsExactly("1");
            assertThat(stranger.isAlive()).isTrue();
        } finally {
            stranger.destroy();
        }
    }

    private static String commandLine(StackStatus status, String name) {
        return ProcessHandle.of(named(status, name).pid())
                .orElseThrow()
                .info()
                .commandLine()
                .orElseThrow();
    }
}
