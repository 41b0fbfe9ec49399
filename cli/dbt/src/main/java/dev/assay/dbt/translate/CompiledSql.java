package dev.assay.dbt.translate;

import dev.assay.dbt.manifest.DbtNode;
import dev.assay.sql.text.Edits;
import dev.assay.sql.text.Token;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Takes out of compiled SQL what dbt put in, and puts back what it took out. */
public final class CompiledSql {
    /** Before the name of an ephemeral model, which dbt pastes into its readers. */
    public static final String EPHEMERAL = "__dbt__cte__";

    private static final Pattern JINJA_COMMENT = Pattern.compile("(?s)\\{#-?(.*?)-?#}");

    private CompiledSql() {}

    public static String withoutEphemerals(String sql) {
        Edits edits = new Edits(sql);
        List<Token> code = edits.code();
        for (int i = 0; i < code.size(); i++) {
            int first = i;
            int last = i;
            for (int next = i; isPasted(edits, next); next = last + 2) {
                last = Math.min(Token.closing(code, next + 2), code.size() - 1);
            }
            if (last > first) {
                boolean others = edits.has(last + 1, ",");
                edits.replace(others ? first : first - 1, others ? last + 1 : last, "");
                i = last;
            }
        }
        return edits.result();
    }

    private static boolean isPasted(Edits sql, int index) {
        return index > 0
                && sql.has(index + 1, "as")
                && sql.has(index + 2, "(")
                && sql.code().get(index).name().startsWith(EPHEMERAL);
    }

    /** Jinja leaves blank lines behind. No string is touched. */
    public static String tidy(String sql, Adapter adapter) {
        List<Token> all = Token.all(Token.withPlainSpaces(sql));
        StringBuilder tidy = new StringBuilder();
        for (int i = 0; i < all.size(); i++) {
            Token token = all.get(i);
            if (token.kind() == Token.Kind.SPACE) {
                boolean afterWith =
                        i > 0 && all.get(i - 1).is("with") && !token.text().contains("\n");
                tidy.append(
                        afterWith
                                ? " "
                                : token.text().replaceAll("[ \\t\\r]+\\n", "\n").replaceAll("\\n{3,}", "\n\n"));
            } else {
                tidy.append(token.is("`") && adapter != Adapter.DUCKDB ? "\"" : token.text());
            }
        }
        Edits edits = new Edits(tidy.toString());
        int last = edits.code().size() - 1;
        if (edits.has(last, ";")) {
            edits.replace(last, last, "");
        }
        return edits.result().strip();
    }

    /** Its Jinja comments as SQL's, which go at the top since the compiled text has no place for them. */
    public static String comments(DbtNode node) {
        String lines = JINJA_COMMENT
                .matcher(node.rawCode())
                .results()
                .flatMap(comment -> comment.group(1).strip().lines())
                .map(line -> ("-- " + line.strip()).strip() + "\n")
                .collect(Collectors.joining());
        return lines.isEmpty() ? "" : lines + "\n";
    }
}
