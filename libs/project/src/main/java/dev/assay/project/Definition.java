package dev.assay.project;

import dev.assay.api.registry.Project;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.text.Edits;
import dev.assay.sql.text.Token;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One CREATE MACRO, as it is written.
 *
 * @param line of CREATE
 * @param body with as many line breaks before it as it has lines after CREATE's
 */
record Definition(String file, int line, String name, List<Parameter> parameters, boolean isTable, String body) {
    private static final String FORM =
            " Write `CREATE MACRO name(a, b := 2) AS expression;` or `CREATE MACRO name(a) AS TABLE SELECT ...;`.";

    /** @param byDefault its SQL; null if a call must give it */
    record Parameter(String name, @Nullable String byDefault) {}

    static List<Definition> allIn(Project.File file, List<Finding> findings) {
        List<Definition> all = new ArrayList<>();
        List<Token> code = Token.code(file.content());
        int line = 1;
        int counted = 0;
        for (int first = 0, end = 0; first < code.size(); first = ++end) {
            while (end < code.size() && !code.get(end).is(";")) {
                end++;
            }
            line += OneLine.breaksIn(
                    file.content().substring(counted, code.get(first).start()));
            counted = code.get(first).start();
            try {
                if (end > first) {
                    all.add(of(
                            file.path(),
                            line,
                            file.content().substring(counted, code.get(end - 1).end())));
                }
            } catch (ParsedSelect.Refusal e) {
                findings.add(Finding.error(file.path(), line, e.getMessage()));
            }
        }
        return all;
    }

    private static Definition of(String file, int line, String sql) {
        Edits text = new Edits(sql);
        List<Token> code = text.code();
        int kind = text.has(1, "or") && text.has(2, "replace") ? 3 : 1;
        if (!text.has(0, "create") || !(text.has(kind, "macro") || text.has(kind, "function"))) {
            throw refusal("A file in macros/ holds nothing but macros."
                    + (text.has(0, "{") ? " Assay runs no Jinja." : "") + FORM);
        }
        if (!text.has(kind + 2, "(") || !code.get(kind + 1).isName()) {
            throw refusal("A macro needs a name, with no schema, and brackets." + FORM);
        }
        int as = Token.closing(code, kind + 2) + 1;
        boolean isTable = text.has(as + 1, "table");
        int body = as + (isTable ? 2 : 1);
        if (!text.has(as, "as") || body >= code.size()) {
            throw refusal("After its parameters a macro needs AS and a body." + FORM);
        }
        int start = code.get(body).start();
        return new Definition(
                file,
                line,
                code.get(kind + 1).name(),
                parameters(sql, code, kind + 2),
                isTable,
                "\n".repeat(OneLine.breaksIn(sql.substring(0, start))) + sql.substring(start));
    }

    private static List<Parameter> parameters(String sql, List<Token> code, int opening) {
        List<Parameter> all = new ArrayList<>();
        for (Argument each : Argument.within(code, opening)) {
            Token first = code.get(each.first());
            boolean required = each.name().isEmpty();
            if (required && (each.end() != each.first() + 1 || !first.isName())) {
                throw refusal("A parameter is a name, or `name := default`. For a type, CAST it in the body.");
            }
            String name = required ? first.name() : each.name();
            if (all.stream().anyMatch(other -> other.name().equals(name))) {
                throw refusal("Two parameters are named " + name + ". Rename one.");
            }
            if (required && all.stream().anyMatch(other -> other.byDefault() != null)) {
                throw refusal("Put " + name + " before the parameters that have a default.");
            }
            all.add(new Parameter(
                    name,
                    required
                            ? null
                            : OneLine.of(sql.substring(
                                    first.start(), code.get(each.end() - 1).end()))));
        }
        return all;
    }

    private static ParsedSelect.Refusal refusal(String message) {
        return new ParsedSelect.Refusal(ErrorCode.SQL_INVALID, 0, message);
    }
}
