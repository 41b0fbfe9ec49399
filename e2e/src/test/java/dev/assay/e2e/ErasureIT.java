package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.lake;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@OnSharedStack
@Order(1) // It searches the whole home, which later tests fill.
class ErasureIT {
    private static final String MARKER = "Zq7marker";
    private static final String PERSON = "id-" + MARKER;
    private static final String WHO =
            "name: guest, logicalType: string, required: true, customProperties: {subject: guest}";
    private static final String BOOKINGS = """
            id,guest,email,nights
            1,id-%1$s,good-%1$s@example.com,2
            2,other,other@example.com,3
            3,id-%1$s,rejected-%1$s,1
            4,id-%1$s,malformed-%1$s@example.com,1,surplus
            5,other,also rejected,1
            """.formatted(MARKER);

    private static void apply() {
        stack.write(
                "hotel/contracts/bookings.yaml",
                Stack.contract(
                                "bookings",
                                "1.0.0",
                                "status: active",
                                "name: id, logicalType: integer, primaryKey: true",
                                WHO,
                                "name: email, logicalType: string, logicalTypeOptions: {format: email}, customProperties: {pii: true}",
                                "name: nights, logicalType: integer")
                        .replace(
                                "    properties:",
                                "    customProperties: {history: true, maxRejectedPercent: 60}\n    properties:"));
        stack.write(
                "hotel/contracts/invoices.yaml",
                Stack.contract("invoices", "1.0.0", "status: active", WHO, "name: eur, logicalType: integer")
                        .replace("    properties:", "    customProperties: {onErase: redact}\n    properties:"));
        stack.write("hotel/gold/mailing.sql", "SELECT guest, email FROM silver.bookings");
        stack.assay("apply", stack.folder.resolve("hotel")).exits(1).says("gold/mailing.sql:1", "allowPii");
        stack.write(
                "hotel/gold/mailing.yaml",
                "apiVersion: v3.1.0\nid: mailing\nversion: 1.0.0\nschema: [{name: mailing, customProperties: {allowPii: true}}]");
        stack.assay("apply", stack.folder.resolve("hotel")).exits(0);
    }

    @Test
    void aPersonIsFoundBeforeAndNowhereAfter() throws Exception {
        Traces traces = new Traces(stack, Instant.now());
        apply();
        stack.load("bookings", BOOKINGS).exits(0).says("2 inserted, 3 rejected");
        Instant before = Instant.now();
        stack.load("bookings", "id,guest,email,nights\n1," + PERSON + ",moved-" + MARKER + "@example.com,2\n")
                .exits(0);
        stack.load("bookings", "id,guest,email,nights\n6,other,other@example.com,1\n")
                .exits(0);
        stack.load("bookings", "\"" + MARKER + "\u0000\u0001").exits(2);
        stack.load("invoices", "guest,eur\n" + PERSON + ",200\nother,300\n").exits(0);
        stack.assay("rotate-key").exits(0).says("wrapped anew");
        Path masterKeys = stack.home.resolve("secrets/master-key");
        Files.writeString(masterKeys, Files.readAllLines(masterKeys).get(0));

        Set<String> places = traces.of(MARKER);
        assertThat(places.remove(Traces.CACHE)).isEqualTo(LakeFiles.ON_S3);
        assertThat(places)
                .containsExactly(
                        "PostgreSQL gold.mailing",
                        "lake/gold/mailing",
                        "lake/silver/bookings_history_v1",
                        "lake/silver/bookings_v1",
                        "lake/silver/invoices_v1");
        stack.assay("rejects", "bookings", "--json").says("rejected-" + MARKER, "malformed-" + MARKER);
        stack.assay("query", "--as-of", before, "FROM gold.mailing").exits(0).says("good-" + MARKER);
        assertThat(stack.assay("subject", "export", "guest", PERSON).exits(0).out())
                .contains("good-", "moved-", "rejected-")
                .doesNotContain("other@");
        stack.assay("erase", "guest", PERSON, "--dry-run")
                .exits(0)
                .says("bookings: 3 rows in bronze, and 1 more", "gold.mailing");
        stack.assay("erase", "gest", PERSON).exits(2).says("The kinds are");

        Result erasure = stack.assay("erase", "guest", PERSON)
                .exits(0)
                .says("silver.bookings_history_v1", "gold.mailing", "Time travel");

        assertThat(erasure.out() + erasure.err()).doesNotContain(MARKER);
        assertThat(traces.of(MARKER)).isSubsetOf(Traces.CACHE);
        if (LakeFiles.ON_S3) {
            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(traces.of(MARKER)).isEmpty());
        }
        stack.assay("query", "--as-of", before, "FROM gold.mailing").exits(2).says("had no version");
        for (String table : List.of("bronze.bookings", "bronze.invoices", "quarantine.bookings")) {
            assertThat(stack.rows("FROM " + table).toString()).contains("other").doesNotContain(MARKER);
        }
        assertThat(Stream.of(1, 2, 3, 4)
                        .filter(batch -> lake.under("landing").stream()
                                .anyMatch(file -> file.contains("/" + batch + "/bookings/"))))
                .containsExactly(3);

        stack.load("bookings", BOOKINGS.replace("surplus", "").replace(",1,\n", ",1\n"))
                .exits(0)
                .says("3 erased");
        stack.assay("rebuild", "silver.bookings").exits(0);
        assertThat(stack.rows("SELECT id, guest, email FROM silver.bookings ORDER BY id"))
                .containsExactly("2,other,other@example.com", "6,other,other@example.com");
        assertThat(stack.rows("SELECT guest, eur FROM silver.invoices ORDER BY eur"))
                .containsExactly(",200", "other,300");
        assertThat(traces.of(MARKER)).isEmpty();
        stack.assay("audit").says("POST /v1/subjects/erase");
        stack.assay("remove", "dataset", "invoices").exits(1).says("--purge");
    }
}
