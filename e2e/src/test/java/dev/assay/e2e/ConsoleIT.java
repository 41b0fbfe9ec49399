package dev.assay.e2e;

import static dev.assay.e2e.Browser.linkIn;
import static dev.assay.e2e.Fares.MARKUP;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Folders;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

/** The console in Chromium, as an admin sees {@link Fares}. */
@OnSharedStack
class ConsoleIT {
    private static Browser browser;
    private static String console;
    private static String blockedRun;

    @BeforeAll
    static void blockABatchAndSignIn() {
        browser = new Browser();
        blockedRun = Fares.blockedRun();
        Fares.makeEnvironment();
        console = stack.url("query-service") + "/console/";
        Result up = stack.assay("up");
        assertThat(up.out()).doesNotContain(stack.token());
        browser.open(linkIn(up)).shows("Overview");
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
            Fares.dropEnvironment();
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
        assertThat(browser.texts("td.bad")).containsExactly(MARKUP, "it's", "third␣");

        browser.follow("class: ").shows("Show all reasons");
        assertThat(browser.texts("td.bad")).containsExactly("it's", "third␣");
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
            deprecations                      | fare-auditors Not acknowledged Acknowledge
            deprecations                      | Move to silver.fares_v2 · what changed
            runs?dataset=fares&deliveries=true | Published Delivery of fare
            batches/fares                     | fares.csv
            environments/fare-review          | total Differs 30 60
            sources                           | fare_drop folder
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
        run("SELECT 1,\n  nope");
        browser.shows("Line 2, column 3: Binder Error");
        assertThat(browser.texts("pre mark")).containsExactly("nope");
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
    void afterSigningOutNothingOfThatPersonStays() {
        try (Browser shared = new Browser()) {
            shared.signIn(stack, stack.token())
                    .open(console + "#/tables/silver.fares_v1")
                    .shows("Is it fresh?");
            shared.open(console + "#/sql").shows("No query").press("FROM bronze.fares");
            shared.click("//button[.='Sign out']").shows("Sign in");
            assertThat(shared.evaluate("return localStorage.length + sessionStorage.length"))
                    .isEqualTo(0L);

            shared.click("//input")
                    .press(stack.token("analyst", "--name", "next-in-line"), Keys.ENTER)
                    .shows("Overview");

            assertThat(shared.texts(".person")).singleElement().asString().contains("next-in-line", "analyst");
            assertThat(shared.open(console + "#/tables/silver.fares_v1")
                            .shows("Your role cannot see")
                            .text())
                    .doesNotContain("Is it fresh?", "2 rows");
            assertThat(shared.open(console + "#/sql")
                            .shows("No query")
                            .focused()
                            .getDomProperty("value"))
                    .isEmpty();
        }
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
    void theOverviewGoesOnRenewingAndKeepsItsReadersPlace() {
        try (Browser phone = new Browser().asPhone()) {
            phone.signIn(stack, stack.token()).open(console + "#/sql").shows("No query");
            phone.evaluate("const real = setTimeout; window.setTimeout = (work, ms) => real(work, ms / 20)");
            phone.open(console + "#/").shows("Lineage").click("//input[@type='checkbox']");
            phone.evaluate("const box = document.querySelector('.graph-frame'); box.scrollLeft = 90; box.id = 'old'");

            await().atMost(Duration.ofMinutes(1)).until(() -> phone.all("#old").isEmpty());

            assertThat(phone.evaluate("""
                    const { scrollLeft } = document.querySelector('.graph-frame');
                    return `${scrollLeft} ${document.activeElement.checked}`""")).isEqualTo("90 true");
        }
    }

    @Test
    void aTablesGraphOpensAtThatTableAndCutsNoName() {
        try (Browser phone = new Browser().asPhone()) {
            phone.signIn(stack, stack.token())
                    .open(console + "#/tables/gold.fare_count_with_a_very_long_name")
                    .shows("Lineage");

            await().untilAsserted(() -> assertThat(phone.evaluate("""
                    const { left, right } = document.querySelector('.node[aria-current]').getBoundingClientRect();
                    return left < innerWidth / 2 && right > innerWidth / 2""")).isEqualTo(true));
            assertThat(
                            phone.evaluate(
                                    "return [...document.querySelectorAll('.node strong')].some(name => name.scrollWidth > name.clientWidth)"))
                    .isEqualTo(false);
        }
    }
}
