package dev.assay.dbt.translate;

import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.manifest.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What dbt would work out anew at each run, and is now a constant in the SQL, as far as the Jinja of a node and of its
 * macros shows. Each is a phrase.
 *
 * @param moving what would change with no change to the project
 */
public record Frozen(List<String> moving, List<String> settled) {
    private static final Pattern JINJA = Pattern.compile("(?s)\\{#.*?#}|\\{\\{.*?}}|\\{%.*?%}");
    private static final Pattern VARIABLE =
            Pattern.compile("(?<![\\w.])var\\s*\\(\\s*(?:['\"]([^'\"]+)['\"]\\s*[,)])?");
    private static final Pattern ENVIRONMENT = Pattern.compile("\\benv_var\\s*\\(\\s*(?:['\"]([^'\"]+)['\"]\\s*[,)])?");
    private static final Pattern CLOCK = Pattern.compile("\\b(run_started_at|modules\\.datetime|invocation_id)\\b");
    private static final Pattern TARGET = Pattern.compile("\\b(target\\.(?:name|schema|database))\\b");
    private static final Pattern QUERY = Pattern.compile("\\b(run_query|statement)\\s*\\(");
    private static final Pattern COLUMNS =
            Pattern.compile("\\b(get_columns_in_relation|get_columns_in_query|get_relation|list_relations\\w*)\\s*\\(");

    private static final String COMPUTED = "names that it computes";

    public static Frozen in(DbtNode node, Manifest manifest) {
        List<DbtNode> macros = manifest.macroIdsOf(node).stream()
                .map(manifest.macros()::get)
                .filter(Objects::nonNull)
                .filter(macro -> !macro.packageName().matches("dbt(_" + adapterOf(manifest) + "|_postgres|_spark)?"))
                .toList();
        String jinja = Stream.concat(
                        Stream.of(node.rawCode(), argumentsOf(node)),
                        macros.stream().map(DbtNode::macroSql))
                .flatMap(code -> JINJA.matcher(code).results().map(MatchResult::group))
                .filter(code -> !code.startsWith("{#"))
                .collect(Collectors.joining("\n"));
        List<String> moving = new ArrayList<>();
        List<String> found = new ArrayList<>();
        add(moving, "the time of the compile (%s), which no longer moves", CLOCK, jinja);
        add(moving, "the answer to a query (%s), which no longer follows the data", QUERY, jinja);
        add(found, "variables (%s)", VARIABLE, jinja);
        add(found, "environment variables (%s)", ENVIRONMENT, jinja);
        add(found, "the target (%s)", TARGET, jinja);
        add(found, "which tables and columns there were (%s)", COLUMNS, jinja);
        return new Frozen(moving, found);
    }

    private static String adapterOf(Manifest manifest) {
        return manifest.metadata() == null
                ? ""
                : Pattern.quote(manifest.metadata().adapterType());
    }

    private static String argumentsOf(DbtNode node) {
        return node.testMetadata() == null
                ? ""
                : String.valueOf(node.testMetadata().kwargs());
    }

    private static void add(List<String> found, String phrase, Pattern use, String jinja) {
        String names = use.matcher(jinja)
                .results()
                .map(match -> Objects.requireNonNullElse(match.group(1), COMPUTED))
                .distinct()
                .sorted((one, other) -> Boolean.compare(one.equals(COMPUTED), other.equals(COMPUTED)))
                .collect(Collectors.joining(", "));
        if (!names.isEmpty()) {
            found.add(phrase.formatted(names));
        }
    }
}
