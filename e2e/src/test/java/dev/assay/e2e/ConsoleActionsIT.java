package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What an engineer and a producer do in the console reaches the tables. */
@OnSharedStack
class ConsoleActionsIT {
    private static Browser browser;
    private static String console;
    private static Path downloads;

    @BeforeAll
    static void signInAnEngineer() {
        downloads = Folders.create(stack.folder.resolve("downloads"));
        browser = new Browser().savingTo(downloads).signIn(stack, stack.token("engineer"));
        console = stack.url("query-service") + "/console/#/";
    }

    @AfterEach
    void noScriptFailed() {
        assertThat(browser.complaints()).isEmpty();
    }

    @AfterAll
    static void quit() {
        if (browser != null) {
            browser.close();
        }
    }

    private static Browser press(String button) {
        return browser.click("//main//button[.='" + button + "']");
    }

    @Test
    void aProducersUploadIsBlockedAndAnEngineerAcceptsCorrectsAndDismisses() throws IOException {
        stack.assay(
                        "apply",
                        stack.project(
                                "ui_tolls",
                                "name: id, logicalType: integer, primaryKey: true",
                                "name: fee, logicalType: integer"))
                .exits(0);
        String rejects =
                IntStream.rangeClosed(2, 103).mapToObj(id -> id + ",=x\n").collect(Collectors.joining());
        String blocked;
        try (Browser producer = new Browser()) {
            producer.signIn(stack, stack.token("producer", "--datasets", "ui_tolls"))
                    .click("//button[.='Upload a file']")
                    .fill("Files", stack.write("ui_tolls/monday.csv", "id,fee\n1,5\n" + rejects))
                    .confirm()
                    .shows("ui_tolls, batch 1", "Stopped before anyone could read it", "An engineer can retry it");
            blocked = producer.url();
        }

        browser.open(console + "quarantine/quarantine.ui_tolls").shows("102 rows kept out");
        press("Dismiss").fill("Reason", "a test").confirm().shows("Dismissals of batch 1", "Batch 1 is still blocked");
        browser.open(console + "tables?filter=silver.ui_tolls").shows("silver.ui_tolls_v1 Blocked");

        browser.open(blocked);
        press("Accept and publish")
                .fill("Reason", "the rest follows")
                .confirm()
                .shows("Retry of ui_tolls, batch 1 Published", "the rest follows", "This batch against the usual");
        assertThat(browser.open(blocked)
                        .shows("that has been settled since", "The batch was published by a later run")
                        .text())
                .doesNotContain("Readers see", "Accept and publish");

        browser.open(console + "quarantine/quarantine.ui_tolls").shows("The newest 100 rows");
        press("Download CSV");
        Path saved = downloads.resolve("ui_tolls_v1-rejects.csv");
        await().until(() -> Files.exists(saved));
        assertThat(Files.readString(saved))
                .isEqualTo("\ufeff"
                        + stack.assay("rejects", "ui_tolls", "--format", "csv").out());
        browser.follow("Older").shows("The next 1 row");
        press("Correct").fill("fee", "7").confirm().shows("ui_tolls, batch 3 Published");
        browser.open(console + "quarantine/quarantine.ui_tolls").shows("100 rows kept out");
        Files.writeString(
                saved,
                Files.readString(saved)
                        .lines()
                        .filter(line -> line.contains("_row") || line.startsWith("1,3,"))
                        .map(line -> line.replace("'=x", "9") + "\n")
                        .collect(Collectors.joining()));
        press("Upload corrections").fill("File", saved).confirm().shows("ui_tolls, batch 4 Published");

        assertThat(stack.rows("SELECT id, fee FROM silver.ui_tolls ORDER BY 1")).containsExactly("1,5", "3,9", "103,7");
        browser.open(console + "batches/ui_tolls").shows("monday.csv", "Dismissals of batch 1", "a test");

        browser.open(console + "sql?q=FROM%20silver.ui_tolls")
                .shows("No query")
                .press(Keys.chord(Keys.TAB), Keys.ENTER)
                .shows("3 rows in");
        press("Download Parquet");
        await().until(() -> Files.exists(downloads.resolve("result.parquet")));
        assertThat(Files.readAllBytes(downloads.resolve("result.parquet"))).startsWith('P', 'A', 'R', '1');
    }

    @Test
    void aBlockedPullSaysWhyAndItsRetryIsThatOfItsBatch() {
        Sourced ui_ferries = Sourced.of("ui_ferries", "merge");
        stack.write("ui_ferries/in/1.csv", "id,name\n1,a\nx,b\n");
        ui_ferries.apply("folder: in, settle: PT0S, schedule: '@yearly'");
        String pull = ui_ferries
                .source("run", "--json")
                .exits(1)
                .json()
                .path("run_id")
                .asText();

        stack.assay("source", "list").says("ui_ferries: its last run was blocked");
        stack.assay("runs", pull).says("1 of 2 rows");
        browser.open(console + "sources")
                .shows("ui_ferries")
                .click("//tr[contains(., 'ui_ferries')][contains(., 'Blocked')]//a[time]")
                .shows("Pull from ui_ferries Blocked", "1 of 2 rows");
        stack.assay("retry", pull).exits(1).says("blocked  ui_ferries, batch 1");
        stack.assay("retry", pull, "--accept", "maxRejectedPercent", "--reason", "one is enough")
                .exits(0);
        assertThat(ui_ferries.silver()).containsExactly("1,a");

        String revert = stack.assay("revert", "ui_ferries", 1, "--json")
                .exits(0)
                .json()
                .path("run_id")
                .asText();
        assertThat(browser.open(console + "runs/" + revert)
                        .shows("Revert of ui_ferries, batch 1 Done", "was taken out")
                        .text())
                .doesNotContain("Published", "Blocked");

        Needs.that(
                ui_ferries.status().path("state").asText().equals("scheduled"),
                "schedules need Temporal's own server, from conda-forge");
        browser.open(console + "sources")
                .click("//tr[contains(., 'ui_ferries')]//button[.='Pause']")
                .click("//tr[contains(., 'ui_ferries')]//button[.='Resume']/../../../td[contains(., 'Paused')]");
        assertThat(ui_ferries.status().path("state").asText()).isEqualTo("paused");
    }

    @Test
    void aReviewIsAcknowledged() {
        String contract = "ui_lanes/contracts/ui_lanes.yaml";
        String header = "status: active\ncustomProperties: [{property: consumerReview, value: true}]";
        String column = "name: side, logicalType: string, logicalTypeOptions: {enum: [%s]}";
        stack.write("ui_lanes/assay.yaml", "consumers: [{name: lane-keepers, reads: [silver.ui_lanes]}]");
        stack.write(contract, Stack.contract("ui_lanes", "1.0.0", header, column.formatted("left")));
        stack.assay("apply", stack.folder.resolve("ui_lanes")).exits(0);
        stack.write(contract, Stack.contract("ui_lanes", "1.1.0", header, column.formatted("left, right")));
        stack.assay("apply", stack.folder.resolve("ui_lanes")).exits(0);

        browser.open(console + "deprecations")
                .shows("silver.ui_lanes_v1 In review Version 1.1.0 waits")
                .click("//tr[td='lane-keepers']//button")
                .confirm();

        await().untilAsserted(() -> assertThat(browser.text()).doesNotContain("lane-keepers"));
        stack.load("ui_lanes", "side\nright\n").exits(0);
    }
}
