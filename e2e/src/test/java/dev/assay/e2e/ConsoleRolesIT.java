package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Walks the console as each role: every section, offered or not, and from there every link about {@link Fares}. */
@OnSharedStack
class ConsoleRolesIT {
    private static final List<String> SECTIONS = List.of(
            "",
            "tables",
            "runs",
            "batches",
            "sources",
            "quarantine",
            "deprecations",
            "environments",
            "notifications",
            "sql");
    private static final String BLOCKED_MODEL = "tables/gold.fare_count_with_a_very_long_name";
    private static final String NOT_FOR_YOU = "Your role cannot see this You are signed in";

    /** Each would be untrue of these tables, or is the trace of a bug. */
    private static final String[] FALSE_HERE = {
        "No tables yet",
        "There is no table that",
        "Blocked or failed 0",
        "Blocked or failed, here or upstream 0",
        "It is not there",
        "Health is not fully known",
        "Nothing is in quarantine",
        "Nothing is deprecated",
        "No runs yet",
        "No environments",
        "No such page",
        "undefined",
        "NaN",
        "[object"
    };

    private static final Map<String, List<String>> FOR_READERS = Map.of(
            BLOCKED_MODEL,
            List.of(
                    "Can I trust it? Blocked",
                    "stopped by the check few_zones",
                    "Owner team-planning",
                    "fare_zones_v1"),
            "tables/gold.fare_total",
            List.of("Is it fresh? Fresh", "Behind", "because of silver.fares_v1", "fare-auditors"),
            "tables/gold.fare_total/columns",
            List.of("silver.fares_v1.price aggregated"));

    private static final Map<String, List<String>> FOR_ENGINEERS = Map.of(
            "",
            List.of("few_zones: 3333, expected below 2000", "team-planning"),
            BLOCKED_MODEL,
            List.of("3333", "fare_zones, batch 2"),
            "environments/fare-review",
            List.of("Differs"));

    @BeforeAll
    static void tryAChange() {
        Fares.makeEnvironment();
    }

    @AfterAll
    static void dropIt() {
        Fares.dropEnvironment();
    }

    static Stream<Arguments> roles() {
        return Stream.of(
                Arguments.of("analyst", true, List.of("", "tables", "sql"), FOR_READERS),
                Arguments.of("developer", false, List.of("", "tables", "environments", "sql"), FOR_READERS),
                Arguments.of(
                        "producer",
                        true,
                        List.of("", "tables", "runs", "batches", "quarantine", "deprecations", "sql"),
                        Map.of(
                                "", List.of("Batch 2 of fares: 2 of 3 rows", "Your datasets", "Upload a file"),
                                "runs", List.of("Runs of fares", "fares, batch 2", "Delivery of"),
                                "quarantine/quarantine.fares_v1", List.of("third␣", "Download CSV"),
                                "deprecations", List.of("fare-auditors"))),
                Arguments.of("engineer", true, SECTIONS, FOR_ENGINEERS),
                Arguments.of("admin", false, SECTIONS, FOR_ENGINEERS));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("roles")
    void everyPageIsTrueAndNothingIsRefused(
            String role, boolean onAPhone, List<String> offered, Map<String, List<String>> expected) {
        String name = "walking-" + role;
        String token = role.equals("producer")
                ? stack.token(role, "--name", name, "--datasets", "fares")
                : stack.token(role, "--name", name);
        Map<String, String> pages;
        try (Browser browser = onAPhone ? new Browser().asPhone() : new Browser()) {
            browser.signIn(stack, token);
            assertThat(browser.texts(".person")).singleElement().asString().contains(name, role);
            assertThat(links(browser, ".sidebar nav a")).isEqualTo(offered);
            pages = walk(browser);
        }

        SECTIONS.forEach(section ->
                assertThat(pages.get(section).contains(NOT_FOR_YOU)).as(section).isEqualTo(!offered.contains(section)));
        expected.forEach((page, texts) -> assertThat(pages.get(page)).as(page).contains(texts));
        if (!offered.equals(SECTIONS)) {
            assertThat(pages.values()).noneMatch(text -> text.contains("3333,") || text.contains("Accept and publish"));
        }
        assertThat(stack.assay("audit", "--limit", 1000).exits(0).out().lines())
                .noneMatch(entry -> entry.contains(name) && entry.contains(" 403"));
    }

    /** Returns the text of each page. */
    private static Map<String, String> walk(Browser browser) {
        String console = browser.url().replaceFirst("#.*", "#/");
        Map<String, String> pages = new HashMap<>();
        Deque<String> ahead = new ArrayDeque<>(SECTIONS);
        Set<String> kinds = new HashSet<>(SECTIONS);
        while (!ahead.isEmpty()) {
            String page = ahead.remove();
            browser.evaluate("document.querySelector('main').ariaBusy = "
                    + !browser.url().equals(console + page));
            String text = browser.open(console + page).shows().text();
            pages.put(page, text);

            assertThat(browser.texts("main [role=alert]")).as(page).isEmpty();
            assertThat(browser.complaints()).as(page).isEmpty();
            assertThat(text).as(page).doesNotContain(FALSE_HERE);
            assertThat(browser.evaluate(
                            "const page = document.documentElement; return page.scrollWidth - page.clientWidth"))
                    .as("how far %s overflows", page)
                    .isEqualTo(0L);

            boolean aboutFares = page.contains("fare") || page.startsWith("runs/");
            links(browser, "main a[href^='#']").stream()
                    .filter(link -> link.contains("fare") || (aboutFares && link.startsWith("runs/")))
                    .filter(link -> kinds.add(kindOf(link)))
                    .forEach(ahead::add);
        }
        return pages;
    }

    /** Pages that differ only in a parameter's value, or in being the same tab of a like table, are walked once. */
    private static String kindOf(String link) {
        return link.replaceAll("=[^&]*", "")
                .replaceFirst("^(tables/(bronze|silver))\\.\\w+/", "$1/")
                .replaceFirst("^tables/.*\\?", "tables?");
    }

    private static List<String> links(Browser browser, String selector) {
        return browser.evaluate("return [...document.querySelectorAll(\"" + selector
                        + "\")].map(a => a.hash.slice(2) + '\\n').join('')")
                .toString()
                .lines()
                .toList();
    }
}
