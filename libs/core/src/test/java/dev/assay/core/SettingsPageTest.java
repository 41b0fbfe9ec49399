package dev.assay.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Writes docs/reference/settings.md from {@link SettingGroup}. */
class SettingsPageTest {
    private static final Path PAGE = Path.of(System.getProperty("assay.root"), "docs/reference/settings.md");
    private static final Pattern NAME = Pattern.compile("ASSAY_([A-Z0-9_]*[A-Z0-9])\\b");
    private static final String INTRODUCTION = """
            # Settings

            <!-- Generated from SettingGroup.java; CONTRIBUTING.md says how. -->

            Settings are environment variables, which a service reads when it starts. To change one on the local stack, run
            `assay down`, then `assay up` with the variable set. A wrong value or a slightly misspelt name stops the start.
            Lengths of time such as `P7D` and `PT10S` are in ISO 8601.

            """;

    @Test
    void thePageIsWhatTheCodeGives() throws IOException {
        if (Boolean.getBoolean("assay.record")) {
            Files.writeString(PAGE, page());
        }
        assertThat(Files.readString(PAGE))
                .as("%s; write it again with -Dassay.record=true", PAGE)
                .isEqualTo(page());
    }

    @Test
    void everySettingThatAnyPageNamesExists() throws IOException {
        Set<String> named = new TreeSet<>();
        for (Path page : PagesTest.pagesUnder("docs")) {
            NAME.matcher(Files.readString(page))
                    .results()
                    .forEach(name -> named.add(name.group(1).replace("_LAYER_", "_GOLD_")));
        }
        assertThat(named).contains("HOME").isSubsetOf(Settings.KNOWN);
    }

    private static String page() {
        StringBuilder page = new StringBuilder(INTRODUCTION);
        for (String placeholder : new TreeSet<>(SettingGroup.PLACEHOLDERS.keySet())) {
            page.append("- `%s` is one of %s.\n"
                    .formatted(
                            placeholder,
                            SettingGroup.PLACEHOLDERS.get(placeholder).stream()
                                    .map(value -> "`" + value.name() + "`")
                                    .collect(Collectors.joining(", "))));
        }
        for (SettingGroup group : SettingGroup.values()) {
            page.append("\n## %s\n\n| variable | default | meaning |\n|---|---|---|\n".formatted(group.title()));
            for (SettingGroup.Variable variable : group.variables()) {
                String value = variable.defaultValue() == null ? "" : "`" + variable.defaultValue() + "` ";
                page.append("| `%s` | %s| %s |\n".formatted(variable.name(), value, variable.meaning()));
            }
        }
        return page.toString();
    }
}
