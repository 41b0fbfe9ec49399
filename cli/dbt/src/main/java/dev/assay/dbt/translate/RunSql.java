package dev.assay.dbt.translate;

import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.manifest.DbtProject;
import dev.assay.sql.text.Edits;
import dev.assay.sql.text.Token;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A model's SQL as dbt runs it. One that asks {@code flags.WHICH} may compile to a mere stand-in for that. */
public final class RunSql {
    private RunSql() {}

    public static String of(DbtNode model, DbtProject project) {
        boolean asks = Stream.concat(
                        Stream.of(model.rawCode()),
                        project.manifest().macroIdsOf(model).stream()
                                .map(project.manifest().macros()::get)
                                .filter(Objects::nonNull)
                                // Those of dbt and its utilities ask only where a table is missing.
                                .filter(macro -> !macro.packageName().matches("dbt(_.*)?|.*_utils"))
                                .map(DbtNode::macroSql))
                .anyMatch(code -> code.contains("flags.WHICH"));
        if (!asks || project.invocation().built()) {
            return model.compiledCode();
        }
        return project.lastRun(model)
                .filter(any -> model.settings().materialized().matches("table|view"))
                .flatMap(RunSql::selectIn)
                .orElseThrow(
                        () -> new Unconvertible(
                                "It compiles to other SQL than it runs (flags.WHICH), and target/run does not have that. Run `dbt build && dbt docs generate --no-compile`, and import again."));
    }

    /** Of one statement of the form {@code CREATE ... AS (...)}. */
    private static Optional<String> selectIn(String statement) {
        Edits edits = new Edits(statement);
        List<Token> code = edits.code();
        int last = code.size() - (edits.has(code.size() - 1, ";") ? 2 : 1);
        return IntStream.range(1, code.size())
                .filter(index -> edits.has(index - 1, "as") && edits.has(index, "("))
                .boxed()
                .findFirst()
                .filter(open -> edits.has(0, "create") && Token.closing(code, open) == last)
                .map(open ->
                        statement.substring(code.get(open).end(), code.get(last).start()));
    }
}
