package dev.assay.dbt.convert;

import dev.assay.contracts.model.QualityRule;
import dev.assay.contracts.model.QualityRule.Operator;
import dev.assay.contracts.model.Wording;
import dev.assay.dbt.manifest.Config;
import dev.assay.dbt.translate.Adapter;
import dev.assay.dbt.translate.CompiledSql;
import dev.assay.sql.text.Token;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** dbt's test gives the failing rows, and a condition for when they are too many. A rule gives a number, and its limit. */
final class TestSql {
    static final String COUNT = "count(*)";
    static final String ANY = "!= 0";

    private static final Pattern COMPARISON =
            Pattern.compile("\\s*(!=|<>|>=|<=|>|<|==?)\\s*(-?[0-9]+(?:\\.[0-9]+)?)\\s*");
    private static final String PLACEHOLDER = "\\{(?=(object|table|model|property|column|field|previous|batch)})";

    private TestSql() {}

    static String query(String rows, Config config, String failsIf, Adapter adapter) {
        String failures = same(config.failCalc(), COUNT) ? COUNT : "coalesce(" + config.failCalc() + ", 0)";
        String inner = CompiledSql.tidy(rows, adapter) + (config.limit().isEmpty() ? "" : "\nlimit " + config.limit());
        return "select %s from (\n  %s\n)"
                .formatted(
                        COMPARISON.matcher(failsIf).matches()
                                ? failures
                                : "cast(" + failures + " " + failsIf + " as integer)",
                        Token.all(inner).stream()
                                .map(token -> token.kind() == Token.Kind.SPACE
                                        ? token.text().replaceAll("\\n+", "\n  ")
                                        : token.text())
                                .collect(Collectors.joining()));
    }

    static QualityRule rule(
            String name, String description, String query, String failsIf, QualityRule.Severity severity) {
        Matcher comparison = COMPARISON.matcher(failsIf);
        boolean plain = comparison.matches();
        Operator holds = switch (plain ? comparison.group(1) : "!=") {
            case ">" -> Operator.AT_MOST;
            case ">=" -> Operator.LESS;
            case "<" -> Operator.AT_LEAST;
            case "<=" -> Operator.GREATER;
            case "=", "==" -> Operator.NOT_EQUAL;
            default -> Operator.EQUAL;
        };
        return new QualityRule(
                QualityRule.Kind.SQL,
                List.of(),
                new QualityRule.Threshold(
                        holds, List.of(plain ? new BigDecimal(comparison.group(2)) : BigDecimal.ZERO), false),
                Token.all(query).stream().map(TestSql::withoutPlaceholder).collect(Collectors.joining()),
                null,
                severity,
                new Wording(name, description.isBlank() ? null : description.strip(), null, List.of(), false));
    }

    static boolean same(String one, String other) {
        return one.replaceAll("\\s", "").equalsIgnoreCase(other.replaceAll("\\s", ""));
    }

    /** In a rule, {@code {table}} stands for its table even within a string. */
    private static String withoutPlaceholder(Token token) {
        String split = token.text().replaceAll(PLACEHOLDER, "{' || '");
        return token.kind() == Token.Kind.STRING && !split.equals(token.text()) ? "(" + split + ")" : token.text();
    }
}
