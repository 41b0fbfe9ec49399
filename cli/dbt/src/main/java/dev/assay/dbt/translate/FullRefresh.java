package dev.assay.dbt.translate;

import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.manifest.DbtProject;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An incremental model's SQL as for its first build. Once its table exists, dbt compiles the other branch, so each plain
 * {@code if is_incremental()} is looked for in the compiled text. Whatever is in doubt is left to dbt.
 */
public final class FullRefresh {
    public static final String ADVICE = "Run " + DbtProject.COMMAND + ", and import again.";

    private static final String CALL = "is_incremental";
    private static final Pattern JINJA = Pattern.compile("(?s)\\{\\{.*?}}|\\{%.*?%}");
    private static final String STATEMENT = "\\{%%[-+]?\\s*%s\\s*[-+]?%%}";
    private static final String NO_STATEMENT = "((?:(?!\\{%).)*+)";
    private static final Pattern BLOCK = Pattern.compile(
            STATEMENT.formatted("if\\s+is_incremental\\(\\s*\\)")
                    + NO_STATEMENT
                    + "(?:" + STATEMENT.formatted("else") + NO_STATEMENT + ")?"
                    + STATEMENT.formatted("endif"),
            Pattern.DOTALL);

    private FullRefresh() {}

    public static String of(String compiled, DbtNode model, DbtProject project) {
        if (project.invocation().fullRefresh()
                || !model.settings().materialized().equals("incremental")
                || project.catalog().columnsOf(model).isEmpty()) {
            return compiled;
        }
        boolean inAMacro = project.manifest().macroIdsOf(model).stream()
                .filter(id -> !id.startsWith("macro.dbt."))
                .map(project.manifest().macros()::get)
                .anyMatch(macro -> macro != null && macro.macroSql().contains(CALL));
        if (inAMacro) {
            throw inDoubt();
        }
        return withoutBranches(compiled, model.rawCode());
    }

    static String withoutBranches(String compiled, String written) {
        String raw = written.replaceAll("(?s)\\{#.*?#}", "");
        if (JINJA.matcher(BLOCK.matcher(raw).replaceAll(""))
                .results()
                .anyMatch(code -> code.group().contains(CALL))) {
            throw inDoubt();
        }
        String sql = compiled;

        for (MatchResult block : BLOCK.matcher(raw).results().toList()) {
            sql = without(block, raw, sql);
        }
        return sql;
    }

    private static String without(MatchResult block, String raw, String sql) {
        String[] before = JINJA.split(raw.substring(0, block.start()), -1);
        String after = raw.substring(block.end());
        String[] body = JINJA.split(block.group(1), -1);
        String lead = words(before[before.length - 1]);
        String tail = after.isBlank() ? "\\z" : words(JINJA.split(after, -1)[0]);
        String otherwise = block.group(2) == null ? "" : block.group(2);
        if ((lead.isEmpty() && body[0].isBlank()) || (tail.isEmpty() && body[body.length - 1].isBlank())) {
            throw inDoubt();
        }
        String branch = Stream.of(body).map(FullRefresh::words).collect(Collectors.joining(".*?"));
        List<MatchResult> found = Pattern.compile(lead + "\\s*+(" + branch + ")\\s*+" + tail, Pattern.DOTALL)
                .matcher(sql)
                .results()
                .toList();
        if (found.isEmpty()) {
            return sql;
        }
        if (found.size() > 1 || JINJA.matcher(otherwise).find()) {
            throw inDoubt();
        }
        return sql.substring(0, found.get(0).start(1))
                + otherwise
                + sql.substring(found.get(0).end(1));
    }

    /** A pattern for the text with any white space. */
    private static String words(String text) {
        return Pattern.compile("\\s+")
                .splitAsStream(text.strip())
                .filter(word -> !word.isEmpty())
                .map(Pattern::quote)
                .collect(Collectors.joining("\\s*+"));
    }

    private static Unconvertible inDoubt() {
        return new Unconvertible(
                "It may have been compiled for an incremental run, and so for new rows only. " + ADVICE);
    }
}
