package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@link RecordRelease} left with each release opens whole at another path, and takes more work. */
@Tag("folder")
class StoredHomeIT {
    private static final String ORDERS = "SELECT id, buyer, state, cents FROM silver.orders ORDER BY id";

    static List<Path> archives() {
        return Folders.children(StoredHome.ARCHIVES);
    }

    @ParameterizedTest
    @MethodSource("archives")
    void itOpensWhole(Path archive) throws IOException, SQLException {
        assumeTrue(
                System.getProperty("os.name").equals("Linux")
                        && System.getProperty("os.arch").equals("amd64"),
                "PostgreSQL's files are those of Linux on x86-64");
        try (StoredHome home = new StoredHome("moved home")) {
            Stack stack = home.stack;
            home.shell("tar --no-same-owner -xpf \"$0\"; mv home 'moved home'", archive);
            assertThatItNeedsItsMasterKey(stack);
            stack.assay("up").exits(0);

            stack.assay("runs", Files.readString(StoredHome.PLACE.resolve("unfinished-run")), "--wait")
                    .exits(0);
            assertThat(stack.rows(ORDERS)).containsExactly("1,ada,paid,100", "2,bo,paid,300", "7,di,new,7");
            assertThat(stack.rows("SELECT id, typeof(cents) FROM silver.orders_v2 ORDER BY id"))
                    .containsExactly("1,VARCHAR", "2,VARCHAR", "7,VARCHAR");
            assertThat(stack.rows("SELECT state FROM silver.orders_history WHERE id = 1 ORDER BY _valid_from"))
                    .containsExactly("new", "paid");
            assertThat(stack.rows("SELECT id, email FROM quarantine.orders ORDER BY id"))
                    .containsExactly("4,bo@example.com", "5,bo@example.com");
            // Order 8 came in a delivery, which 0.1.0 did not have.
            assertThat(stack.rows("SELECT count(*), count(email) FROM bronze.orders WHERE id IS DISTINCT FROM '8'"))
                    .containsExactly("9,8");
            try (Analyst analyst = new Analyst(stack)) {
                assertThat(analyst.rows("SELECT * FROM gold.revenue ORDER BY state"))
                        .containsExactly("new,7", "paid,400");
            }
            stack.assay("verify").exits(0).says("Nothing differs");
            Map<String, String> asAnalyst = Map.of(
                    "ASSAY_URL",
                    stack.url("query-service"),
                    "ASSAY_TOKEN",
                    Files.readString(StoredHome.PLACE.resolve("analyst-token")));
            stack.assayWith(asAnalyst, "", "query", "FROM gold.revenue").exits(0);
            stack.assayWith(asAnalyst, "", "query", "FROM silver.orders").exits(4);
            stack.assay("contract", "list").exits(0).says("deprecated", "finance");

            stack.load("orders", StoredHome.FIRST_ORDERS, "--key", "first")
                    .exits(0)
                    .says("already loaded");
            stack.assay("source", "run", "orders").exits(0).says("nothing new");
            stack.load("orders", """
                    id,buyer,email,state,cents,at
                    8,cy,cy@example.com,new,1,2026-04-01T10:00:00Z
                    9,ada,ada@example.com,new,2,2026-04-01T10:00:00Z
                    """).exits(0).says("1 inserted", "1 erased");
            assertThat(stack.rows("SELECT count(DISTINCT email) FROM silver.orders WHERE buyer = 'ada'"))
                    .as("a mask's secret")
                    .containsExactly("1");
            List<String> before = stack.rows("FROM silver.orders ORDER BY id");
            stack.assay("maintain").exits(0);
            stack.assay("rebuild", "silver.orders").exits(0);
            assertThat(stack.rows("FROM silver.orders ORDER BY id")).isEqualTo(before);
            stack.assay("verify").exits(0);

            assertThat(stack.assay("subject", "export", "buyer", "bo").exits(0).out())
                    .contains("bo@example.com");
            if (StoredDepot.isThere()) {
                StoredDepot.assertThatItIsWhole(stack);
            }
            // A backup is of an upgraded home, so one release is enough.
            boolean backsUp = archive.endsWith("0.1.0.tar.xz");
            Backups backups = new Backups(stack);
            if (backsUp && Needs.hasPgDump()) {
                backups.takeWithARunUnfinished();
            }
            before = stack.rows("FROM silver.orders ORDER BY id");
            stack.assay("erase", "buyer", "bo").exits(0).says("is complete");
            assertThat(stack.rows("FROM bronze.orders").toString())
                    .contains("ada@")
                    .doesNotContain("bo@", "lost");
            assertThat(stack.rows("FROM silver.orders ORDER BY id"))
                    .isEqualTo(
                            before.stream().filter(row -> !row.contains(",bo,")).toList());
            stack.assay("verify").exits(0);

            if (backsUp) {
                Needs.pgDump();
                backups.restoreElsewhere(asAnalyst.get("ASSAY_TOKEN"));
            }
        }
    }

    private static void assertThatItNeedsItsMasterKey(Stack stack) throws IOException {
        Path key = stack.home.resolve("secrets/master-key");
        Path aside = Files.move(key, StoredHome.PLACE.resolve("key aside"));
        Result keyless = stack.assay("up");
        Files.move(aside, key);
        keyless.exits(2).says("master key", "is missing", "Nothing was started");
    }
}
