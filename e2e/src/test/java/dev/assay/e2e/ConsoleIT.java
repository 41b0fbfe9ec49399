package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Folders;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

/** The console in Chromium, on a dataset whose second batch is blocked and whose every text tries to be HTML. */
@OnSharedStack
class ConsoleIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    private static Browser browser;
    private static String console;
    private static String blockedRun;

    @BeforeAll
    static void blockABatchAndSignIn() {
        browser = new Browser();
        stack.write("fares/gold/fare_total.sql", "SELECT sum(price) AS total FROM silver.fares -- " + MARKUP);
        stack.write("fares/assay.yaml", """
                consumers: [{name: fare-auditors, reads: [gold.fare_total]}]
                sources: [{name: fare_drop, dataset: fares, folder: drop}]
                """);
        Folders.create(stack.folder.resolve("fares/drop"));
        apply("1.0.0", "");
        stack.load("fares", "id,price,class\n1,10,first\n2,20,second\n").exits(0);
        apply("2.0.0", ", required: true");
        blockedRun = stack.load(
                        "fares@1", "id,price,class\n3," + MARKUP + ",first\n4,it's,third\n5,5,first\n", "--json")
                .exits(1)
                .json()
                .path("run_id")
                .asText();
        console = stack.url("query-service") + "/console/";
        browser.open(linkIn(stack.assay("up"))).shows("Overview");
    }

    private static void apply(String version, String moreOfPrice) {
        stack.write(
                "fares/contracts/c.yaml",
                Stack.contract(
                        "fares",
                        version,
                        "status: active\nteam: {name: '" + MARKUP
                                + "'}\nslaProperties: [{property: latency, value: 1, unit: d}]",
                        "name: id, logicalType: integer, primaryKey: true",
                        "name: price, logicalType: integer" + moreOfPrice,
                        "name: class, logicalType: string, logicalTypeOptions: {enum: [first, second]}"));
        stack.assay("apply", stack.folder.resolve("fares")).exits(0);
    }

    static String linkIn(Result command) {
        assertThat(command.exits(0).out()).doesNotContain(stack.token());
        return Pattern.compile("http\\S+/console/\\S+")
                .matcher(command.out())
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }

    @AfterEach
    void nothingWentWrongAndNoTextBecameHtml() {
        assertThat(browser.complaints()).isEmpty();
        assertThat(browser.all("main img")).isEmpty();
    }

    @AfterAll
    static void quit() {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void fromTheOverviewToABlockedRunToItsRejectedRows() {
        browser.open(console).shows("Needs attention", "Batch 2 of fares");
        assertThat(browser.texts(".node.bad")).anyMatch(node -> node.contains("fares_v1") && node.contains("Blocked"));
        assertThat(browser.texts(".node.warn"))
                .anyMatch(node -> node.contains("fare_total") && node.contains("Behind"));
        assertThat(browser.texts(".node.good")).anyMatch(node -> node.contains("fares_v2"));

        assertThat(browser.texts(".node"))
                .anyMatch(node -> node.contains("fare_drop"))
                .anyMatch(node -> node.contains("fare-auditors") && node.contains("reads 1 table"));

        browser.click("//tr[.//a='silver.fares_v1']//a[.='See the run']")
                .shows("fares, batch 2", "3 rows read", "1 held", "2 rejected", "assay retry " + blockedRun, MARKUP);
        assertThat(browser.url()).isEqualTo(console + "#/runs/" + blockedRun);
        assertThat(browser.texts("[aria-label=Steps] tbody tr"))
                .hasSize(3)
                .element(1)
                .asString()
                .contains("Silver", "Blocked");

        browser.follow("See the 2 rejected rows").shows("quarantine.fares_v1", "By reason");
        assertThat(browser.texts("[aria-label=Reasons] tbody td:nth-child(2)")).containsExactly("2", "1");
        assertThat(browser.texts("td.bad")).containsExactly(MARKUP, "it's", "third");

        browser.follow("class: ").shows("Show all reasons");
        assertThat(browser.texts("td.bad")).containsExactly("it's", "third");
    }

    @Test
    void aModelThatFailsIsMarkedUntilItIsMended() {
        Path project = stack.project("seat_rows", "name: label, logicalType: string");
        stack.write("seat_rows/gold/seat_numbers.sql", "SELECT label::INTEGER AS n FROM silver.seat_rows");
        stack.assay("apply", project).exits(0);
        stack.load("seat_rows", "label\n1\n").exits(0);
        stack.load("seat_rows", "label\nA\n").exits(1);
        browser.open(console + "#/tables?filter=seat_numbers").reload().shows("gold.seat_numbers Failed");

        stack.write("seat_rows/gold/seat_numbers.sql", "SELECT try_cast(label AS INTEGER) AS n FROM silver.seat_rows");
        stack.assay("apply", project).exits(0);
        browser.reload().shows("gold.seat_numbers Healthy");
    }

    @Test
    void aRunLinksToJaegerAndTemporal() {
        JsonNode status = stack.assay("status", "--json").json();
        Needs.that(
                status.hasNonNull("jaeger_ui") && status.hasNonNull("temporal_ui"), "Both UIs come from conda-forge");
        browser.open(console + "#/runs/" + blockedRun).shows("Trace in Jaeger");

        assertThat(browser.all("main a[target]"))
                .extracting(link -> link.getDomAttribute("href"))
                .satisfiesExactly(
                        trace -> assertThat(trace)
                                .startsWith(status.path("jaeger_ui").asText() + "/trace/"),
                        workflow -> assertThat(workflow)
                                .isEqualTo(status.path("temporal_ui").asText() + "/namespaces/default/workflows/"
                                        + blockedRun));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tables?filter=fares               | silver.fares_v1 Deprecated Blocked 2
            tables/silver.fares               | Promise at most 1 day old
            tables/silver.fares_v1            | Reject rate The limit is 5%
            tables/gold.fare_total            | because of silver.fares_v1
            tables/bronze.fares               | As it arrived, unchecked
            tables/silver.fares/columns       | one of first, second
            tables/silver.fares/rows          | 2 20 second
            tables/silver.fares_v2/contract   | major fares.price
            tables/gold.fare_total/sql        | FROM silver.fares -- <img
            tables/silver.fares/versions      | Batch 1
            tables/gold.fare_total/versions   | What version 1 was made from
            tables/gold.fare_total/columns    | silver.fares_v1.price aggregated
            tables/gold.fare_total/columns?column=total | price bronze.fares
            tables/silver.fare                | Did you mean
            runs?dataset=fares                | Blocked fares, batch 2 3 rows, 2 rejected
            runs/none                         | There is no run none
            quarantine                        | quarantine.fares_v1 2
            quarantine/quarantine.fares_v2    | Nothing is in this quarantine
            quarantine/quarantine.fares?reason='--  | No row matches
            deprecations                      | fare-auditors Not acknowledged assay contract ack fares@1
            sources                           | By hand fare_drop folder
            notifications                     | Who was told what
            %                                 | No such page
            """)
    void eachPageShows(String page, String text) throws IOException {
        browser.open(console + "#/" + page).shows(text);

        Path folder = Folders.create(stack.folder.resolve("screenshots"));
        Files.write(folder.resolve(page.replaceAll("\\W+", "-") + ".png"), browser.screenshot());
    }

    @Test
    void theSqlBoxKeepsEveryDigitAndTellsNullFromText() {
        browser.open(console + "#/sql").shows("No query has been run");

        run("SELECT 9007199254740993 AS rows, 1.50, NULL, 'NULL', '', '\"],[' || chr(8238), [{a: 1.10}], '" + MARKUP
                + "'");
        browser.shows("1 row in");
        assertThat(browser.texts(".cells td"))
                .containsExactly(
                        "9007199254740993", "1.50", "NULL", "NULL", "empty", "\"],[\\u202e", "[{\"a\":1.1}]", MARKUP);
        assertThat(browser.texts(".cells .absent")).containsExactly("NULL", "empty");

        run("FROM range(100000000000)");
        browser.shows("The first 1,000 rows");
        run("DROP TABLE silver.fares");
        browser.shows("The query failed", "SELECT");
    }

    private static void run(String sql) {
        browser.focused().clear();
        browser.all("textarea").get(0).sendKeys(sql, Keys.chord(Keys.CONTROL, Keys.ENTER));
    }

    @Test
    void theKeyboardReachesATableAndTheThemeIsKept() {
        browser.open(console + "#/runs")
                .shows("Runs")
                .press("/", "fare_total", Keys.ENTER)
                .shows("gold.fare_total", "In SLA");
        assertThat(browser.focused().getTagName()).isEqualTo("h1");
        browser.press(Keys.TAB, Keys.TAB, Keys.ENTER).shows("Is it fresh?");

        String background = "return getComputedStyle(document.body).backgroundColor";
        Object light = browser.click("//button[.='System theme']").evaluate(background);
        browser.click("//button[.='Light theme']")
                .open("about:blank")
                .open(console)
                .shows("Overview");
        assertThat(browser.evaluate(background)).isNotEqualTo(light);
    }

    @Test
    void aLinkSignsInOnceAndATokenAlways() {
        String link = linkIn(stack.assay("console"));
        browser.open(console).shows("Overview").click("//button[.='Sign out']").shows("Sign in");
        assertThat(browser.open(link).shows("Overview").url()).isEqualTo(console + "#/");

        browser.click("//button[.='Sign out']").open(link).shows("That link has been used");
        browser.open(console + "#/runs/" + blockedRun).shows("Sign in");
        browser.click("//input").press("wrong", Keys.ENTER).shows("does not accept this token");
        browser.focused().clear();
        browser.click("//input").press(stack.token(), Keys.ENTER).shows("fares, batch 2");
    }

    @Test
    void onlyTheConsolesOwnFilesNeedNoToken() {
        HttpResponse<String> page = withoutToken(console);
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "script-src 'self';", "require-trusted-types-for 'script'");
        assertThat(page.headers().allValues("Cache-Control")).containsExactly("no-cache");
        assertThat(withoutToken(stack.url("query-service") + "/").headers().firstValue("Location"))
                .contains("/console/");
        assertThat(withoutToken(console + "../v1/tables").statusCode()).isEqualTo(401);
    }

    private static HttpResponse<String> withoutToken(String url) {
        return Stack.send(HttpRequest.newBuilder(URI.create(url)));
    }

    @Test
    void anAnalystSeesItsOwnLayersWithoutTheLineage() {
        try (Browser analyst = new Browser()) {
            analyst.open(linkIn(stack.assayWith(Map.of("ASSAY_TOKEN", stack.token("analyst")), "", "console")))
                    .shows("fare_total");
            assertThat(analyst.texts(".node")).noneMatch(node -> node.contains("fares_v1"));
        }
    }
}
