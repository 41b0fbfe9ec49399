package dev.assay.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual as a whole. It is in the first module so that a change to a page is checked in seconds. */
class PagesTest {
    private static final Path ROOT = Path.of(System.getProperty("assay.root"));
    private static final Path INDEX = ROOT.resolve("docs/README.md");
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:|mailto:)([^) ]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
    private static final Pattern WORD = Pattern.compile("\\S+");

    /** @param anchor empty for the whole file */
    private record Link(Path target, String anchor) {
        static Link of(Path page, String text) {
            String[] parts = text.split("#", 2);
            return new Link(
                    parts[0].isEmpty() ? page : page.resolveSibling(parts[0]).normalize(),
                    parts.length > 1 ? parts[1] : "");
        }

        boolean leadsSomewhere() throws IOException {
            return Files.exists(target) && (anchor.isEmpty() || anchors(target).contains(anchor));
        }
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        List<Path> pages = new ArrayList<>(manual());
        pages.add(ROOT.resolve("CHANGELOG.md"));
        pages.addAll(pagesUnder("examples"));
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            for (String link : inProse(LINK, page)) {
                if (!Link.of(page, link).leadsSomewhere()) {
                    broken.add(ROOT.relativize(page) + ": " + link);
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theIndexLinksEveryPage() throws IOException {
        assertThat(inProse(LINK, INDEX))
                .map(link -> Link.of(INDEX, link).target())
                .containsAll(pagesUnder("docs").stream()
                        .filter(page -> !page.equals(INDEX))
                        .toList());
    }

    @Test
    void theManualStaysShortEnoughToRead() throws IOException {
        long words = 0;
        for (Path page : manual()) {
            words += WORD.matcher(Files.readString(page)).results().count();
        }
        assertThat(words).as("words in the README, CONTRIBUTING and docs").isLessThanOrEqualTo(32_000);
    }

    private static List<Path> manual() throws IOException {
        return Stream.concat(Stream.of("README.md", "CONTRIBUTING.md").map(ROOT::resolve), pagesUnder("docs").stream())
                .toList();
    }

    static List<Path> pagesUnder(String folder) throws IOException {
        try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    /** As GitHub makes them of the headings. */
    private static List<String> anchors(Path page) throws IOException {
        return inProse(HEADING, page).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static List<String> inProse(Pattern pattern, Path page) throws IOException {
        return pattern.matcher(CODE_BLOCK.matcher(Files.readString(page)).replaceAll(""))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
