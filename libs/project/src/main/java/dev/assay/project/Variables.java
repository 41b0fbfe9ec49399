package dev.assay.project;

import dev.assay.api.registry.Project;
import dev.assay.contracts.document.Findings;
import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.core.Finding;
import dev.assay.core.Suggestions;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values of {@code var()} in production or in one environment, each as a literal of SQL on one line. */
final class Variables {
    private static final String VARS = "vars";
    private static final String ENVIRONMENTS = "environments";

    /** With a leading zero or plus it is a code, which a number would change. */
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]{1,2})?");

    /** DuckDB reads a number with more as a double. */
    private static final int MOST_DIGITS = 38;

    private final Map<String, String> literals = new TreeMap<>();

    private Variables() {}

    static Variables of(Project project, @Nullable String environment, List<Finding> findings) {
        Variables variables = new Variables();
        for (Project.File file :
                project.files().stream().filter(FileRole.SETTINGS::has).toList()) {
            Findings faults = new Findings(file.path());
            SettingsFile.read(file, faults).ifPresent(root -> variables.read(root, environment));
            findings.addAll(faults.byLine());
        }
        return variables;
    }

    Optional<String> literal(String name) {
        return Optional.ofNullable(literals.get(name));
    }

    String suggestionFor(String name) {
        return Suggestions.didYouMean(name, literals.keySet());
    }

    /** Every environment's values are checked, so that a slip shows before that one is used. */
    private void read(Section root, @Nullable String environment) {
        literals.putAll(literalsOf(root.section(VARS)));
        Section environments = root.section(ENVIRONMENTS);
        List<String> ownNameLast = environments.keys().stream()
                .sorted(Comparator.comparing(name -> name.equals(environment)))
                .toList();
        for (String name : ownNameLast) {
            if (name.matches("(?i)prod(uction)?")) {
                environments.error(name, "Production is no environment. Its values are those of the top-level `vars`.");
            }
            Section settings = environments.section(name);
            settings.keys().stream()
                    .filter(key -> !key.equals(VARS))
                    .forEach(key -> settings.error(key, "An environment has only `vars`. Put " + key + " under that."));
            Section overrides = settings.section(VARS);
            literalsOf(overrides).forEach((variable, literal) -> {
                if (!literals.containsKey(variable)) {
                    overrides.error(
                            variable,
                            "The top-level `vars` has no " + variable + " to override." + suggestionFor(variable)
                                    + " Give production's value there.");
                } else if (environment != null && new Glob(name).matches(environment)) {
                    literals.put(variable, literal);
                }
            });
        }
    }

    private static Map<String, String> literalsOf(Section vars) {
        Map<String, String> found = new TreeMap<>();
        vars.mapping().entries().forEach((name, entry) -> found.put(name, literalOf(entry.value(), vars.findings())));
        return found;
    }

    private static String literalOf(Node node, Findings findings) {
        if (node instanceof Node.Sequence list) {
            return list.items().stream()
                    .map(item -> literalOf(item, findings))
                    .collect(Collectors.joining(", ", "[", "]"));
        }
        if (!(node instanceof Node.Scalar scalar)) {
            findings.error(
                    node.line(), "A variable is a value or a list. Give each of these keys a variable of its own.");
            return "NULL";
        }
        String text = scalar.text();
        if (scalar.isNull()) {
            return "NULL";
        }
        if (scalar.plain() && NUMBER.matcher(text).matches()) {
            if (text.replaceAll("[eE].*|\\D", "").length() > MOST_DIGITS) {
                findings.error(
                        node.line(),
                        "A number has at most " + MOST_DIGITS + " digits. If it is text, put it in quotes.");
            }
            return text;
        }
        if (text.indexOf('\0') >= 0) {
            findings.error(node.line(), "SQL cannot hold the character U+0000. Remove it.");
        }
        return scalar.plain() && text.matches("(?i)true|false") ? text.toUpperCase(Locale.ROOT) : OneLine.quoted(text);
    }
}
