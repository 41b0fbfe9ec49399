package dev.assay.sql.incremental;

import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Trees;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What is known of the rows that a FROM clause gains or loses: each agrees with a row of some SQL.
 *
 * @param values for {@link Plain} expressions over the clause, those over the SQL's {@link #column columns}
 */
record Known(String sql, int width, Map<Expression, Expression> values) {
    /** @param terms what the SQL's columns are */
    static Known of(String sql, List<Expression> terms) {
        Map<Expression, Expression> values = new LinkedHashMap<>();
        IntStream.range(0, terms.size()).forEach(i -> values.put(terms.get(i), Plain.column(column(i))));
        return new Known(sql, terms.size(), values);
    }

    static String column(int index) {
        return "assay_c" + index;
    }

    boolean gives(Expression plain) {
        return Plain.followsFrom(plain, values.keySet());
    }

    Expression valueOf(Expression plain) {
        return (Expression) substituted(plain);
    }

    Known with(Map<Expression, Expression> others) {
        return new Known(sql, width, others);
    }

    /** SQL for these expressions, in the rows that can meet the conditions. */
    String select(Dialect dialect, List<Expression> results, List<Expression> conditions) {
        return "SELECT %s FROM (%s) known(%s) WHERE true%s"
                .formatted(
                        results.stream()
                                .map(each -> dialect.text(valueOf(each)))
                                .collect(Collectors.joining(", ")),
                        sql,
                        IntStream.range(0, width).mapToObj(Known::column).collect(Collectors.joining(", ")),
                        conditions.stream()
                                .map(each -> " AND (" + dialect.text(valueOf(each)) + ")")
                                .collect(Collectors.joining()));
    }

    private Node substituted(Node part) {
        Expression value = values.get(part);
        return value != null ? value : Trees.map(part, this::substituted);
    }
}
