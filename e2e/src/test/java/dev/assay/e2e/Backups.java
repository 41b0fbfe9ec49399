package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Backs the stored home up before bo is erased from it, and restores that afterwards. */
final class Backups {
    private static final String HEADER = "id,buyer,email,state,cents,at\n";
    private static final List<String> TABLES =
            List.of("silver.orders", "silver.orders_history", "quarantine.orders", "gold.revenue");

    private final Stack stack;
    private final Path backup;
    private String unfinished;

    Backups(Stack stack) {
        this.stack = stack;
        this.backup = stack.folder.resolve("the backup");
    }

    void takeWithARunUnfinished() throws IOException, SQLException {
        try (Analyst analyst = new Analyst(stack)) {
            analyst.run("CREATE VIEW analyst.paid AS SELECT * FROM gold.revenue WHERE state = 'paid'");
            analyst.run("""
                    CREATE FUNCTION analyst.writer(integer) RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT session_user::text';
                    CREATE TABLE analyst.notes (id serial PRIMARY KEY, writer text GENERATED ALWAYS AS (writer(id)) STORED);
                    INSERT INTO analyst.notes DEFAULT VALUES;
                    CREATE MATERIALIZED VIEW analyst.counted AS SELECT 1 / (SELECT count(*) - 2 FROM analyst.notes) AS n;
                    INSERT INTO analyst.notes DEFAULT VALUES
                    """);
        }
        stack.assay("backup", stack.folder).exits(2).says("holds other things");
        JsonNode first = stack.assay("backup", backup, "--json").exits(0).json();
        assertThat(first.path("copied")).isEqualTo(first.path("files"));
        assertThat(stack.assay("backup", backup, "--json")
                        .exits(0)
                        .json()
                        .path("copied")
                        .asInt())
                .as("the two dumps")
                .isEqualTo(2);

        stack.kill("gold-service");
        unfinished = stack.load(
                        "orders", HEADER + "10,ed,ed@example.com,paid,5,2026-05-01T10:00:00Z\n", "--no-wait", "--json")
                .exits(0)
                .json()
                .path("run_id")
                .asText();
        stack.assay("backup", backup).exits(0).says("master key");
        stack.assay("up").exits(0);
        stack.assay("runs", unfinished, "--wait").exits(0);
    }

    void restoreElsewhere(String analystToken) throws IOException, SQLException {
        // Somebody who is not in the backup at all.
        stack.assay("erase", "buyer", "flo").exits(0);
        String list = stack.assay("erasures", "list").exits(0).out();
        assertThat(list).doesNotContain("\"bo\"", "flo", "@");
        Path erasures = stack.write("erasures.json", list);
        Path key = Files.copy(stack.home.resolve("secrets/master-key"), stack.folder.resolve("master key"));
        List<List<String>> rows = rowsOf(stack);
        await().atMost(Duration.ofMinutes(3)).until(stack.local()::hasClassArchive);
        stack.assay("restore", backup, "--master-key", key, "--erasures", erasures)
                .exits(2)
                .says("is a home already");
        stack.assay("down").exits(0);
        Folders.deleteTree(stack.home);

        try (Stack restored = StoredHome.stackIn("restored", "a restored home")) {
            assertThatItRefuses(restored, key, erasures);
            restored.assay("restore", backup, "--master-key", key, "--erasures", erasures)
                    .exits(0)
                    .says("Of 2 erasures on the list, 1 had to be done again", "Nothing differs")
                    .says("Some of the analysts' own objects", "division by zero");

            restored.assay("backup", backup).exits(2).says("A restore lies between");
            restored.assay("runs", unfinished).exits(0).says("published");
            assertThat(rowsOf(restored)).isEqualTo(rows);
            assertThat(restored.rows("FROM bronze.orders").toString())
                    .contains("ada@")
                    .doesNotContain("bo@");
            assertThat(restored.assay("erasures", "list").exits(0).out()).isEqualTo(list);
            restored.load("orders", HEADER + """
                            11,flo,flo@example.com,paid,1,2026-06-01T10:00:00Z
                            10,ed,ed@example.com,paid,7,2026-06-01T10:00:00Z
                            """).exits(0).says("1 updated", "1 erased");
            try (Analyst analyst = new Analyst(restored)) {
                assertThat(analyst.rows("SELECT * FROM analyst.paid")).containsExactly("paid,107");
                assertThat(analyst.rows("SELECT * FROM analyst.notes ORDER BY id"))
                        .as("the login under which their function ran")
                        .containsExactly("1,assay_analyst", "2,assay_analyst");
            }
            restored.assayWith(Map.of("ASSAY_TOKEN", analystToken), "", "query", "FROM gold.revenue")
                    .exits(0);
            assertThatItMapsTheArchiveOfClasses(restored);
        }
    }

    private void assertThatItRefuses(Stack restored, Path key, Path erasures) throws IOException {
        restored.assay("restore", backup).exits(2).says("--master-key", "would come back");
        restored.assay("restore", backup, "--no-master-key", "--erasures", erasures)
                .exits(2)
                .says("nobody can be erased");
        restored.assay(
                        "restore",
                        backup,
                        "--master-key",
                        stack.write("other key", "f".repeat(64)),
                        "--erasures",
                        erasures)
                .exits(2)
                .says("lacks the master key");
        Path others = stack.write(
                "other.json", Files.readString(erasures).replace("\"installation\":\"", "\"installation\":\"x"));
        restored.assay("restore", backup, "--master-key", key, "--erasures", others)
                .exits(2)
                .says("another installation's");

        Path file =
                Folders.children(backup.resolve("lake/gold/revenue/metadata")).get(0);
        byte[] bytes = Files.readAllBytes(file);
        Files.write(file, new byte[bytes.length]);
        restored.assay("restore", backup, "--master-key", key, "--no-later-erasures")
                .exits(2)
                .says("missing or damaged", file.getFileName().toString());
        Files.write(file, bytes);
        assertThat(restored.home.resolve("lake")).doesNotExist();
    }

    private static void assertThatItMapsTheArchiveOfClasses(Stack stack) throws IOException {
        Path maps = Path.of("/proc", stack.service("silver-service").path("pid").asText(), "maps");
        assertThat(Files.readString(maps)).containsPattern("/classes-[0-9a-f]+/[0-9-]+\\.jsa");
    }

    private static List<List<String>> rowsOf(Stack stack) {
        return TABLES.stream()
                .map(table -> stack.rows("FROM " + table + " ORDER BY ALL"))
                .toList();
    }
}
