package dev.assay.engine.spark.dialect;

import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Call.Window;
import dev.assay.sql.tree.Call.Window.Boundary;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Literal;
import dev.assay.sql.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates calls of functions, aggregates and window functions among them. */
record Calls(Expressions expressions) {
    private static final Set<String> JOINING = Set.of("||", "concat", "concat_ws");
    private static final Map<String, String> OTHER_NAMES = Map.of(
            "datepart",
            "date_part",
            "datetrunc",
            "date_trunc",
            "datediff",
            "date_diff",
            "dow",
            "dayofweek",
            "doy",
            "dayofyear");
    private static final String PARTS = "year|quarter|month|week|day|dayofweek|isodow|dayofyear|hour|minute|second";
    private static final Map<String, String> FORMAT_LETTERS =
            Map.of("%Y", "yyyy", "%m", "MM", "%d", "dd", "%H", "HH", "%M", "mm", "%S", "ss");

    String translate(Call call) {
        String name = usualName(call.functionName());
        List<Expression> operands = new ArrayList<>(call.arguments());
        if (call instanceof Window window) {
            operands.addAll(Trees.present(window.offsetExpr(), window.defaultExpr()));
        }
        if (name.equals("date_part") && word(operands.get(0)).matches(PARTS)) {
            name = word(operands.remove(0));
        }
        if (!Functions.names().contains(name)) {
            throw expressions.refusal(call, "the function " + name);
        }
        if (!call.argumentOrders().isEmpty()
                || (call instanceof Window window && window.ignoreNulls())
                || (call instanceof Call.Function function && function.exportState())) {
            throw expressions.refusal(call, name + " with ORDER BY or IGNORE NULLS in its brackets");
        }
        List<String> values =
                new ArrayList<>(operands.stream().map(expressions::translate).toList());
        String signature = expressions.signature(operands);
        Unportable refusal = expressions.refusal(call, name + " of " + expressions.typeNames(operands));
        if (JOINING.contains(name)) {
            for (int i = 0; i < values.size(); i++) {
                values.set(
                        i,
                        Casts.text(expressions.kind(operands.get(i)), values.get(i))
                                .orElseThrow(() -> refusal));
            }
            signature = "S".repeat(values.size());
        } else if (name.equals("strftime") && signature.endsWith("s")) {
            values.set(1, Sql.text(format(call, text(operands.get(1)))));
        } else if (name.startsWith("date_")
                && !word(operands.get(0))
                        .matches(name.equals("date_diff") ? "day" : "year|quarter|month|week|day|hour|minute|second")) {
            throw expressions.refusal(call, name + " with this unit");
        }
        String over = expressions.clause(" FILTER (WHERE %s)", call.filter())
                + (call instanceof Window window ? window(window) : "");
        return Functions.call(name, signature, values, call.distinct() ? "DISTINCT " : "", over)
                .orElseThrow(() -> refusal);
    }

    private String window(Window call) {
        if (call.excludesRows()) {
            throw expressions.refusal(call, "EXCLUDE in a window");
        }
        return " OVER ("
                + (call.partitions().isEmpty()
                        ? ""
                        : "PARTITION BY " + Sql.list(call.partitions(), expressions::translate))
                + (call.orders().isEmpty() ? "" : " ORDER BY " + Sql.list(call.orders(), expressions::order))
                + frame(call) + ")";
    }

    private String frame(Window call) {
        if (call.start() == Boundary.UNBOUNDED_PRECEDING && call.end() == Boundary.CURRENT_ROW_RANGE) {
            return "";
        }
        boolean range = call.start() == Boundary.CURRENT_ROW_RANGE || call.end() == Boundary.CURRENT_ROW_RANGE;
        return (range ? " RANGE" : " ROWS") + " BETWEEN " + edge(call, call.start(), call.startExpr()) + " AND "
                + edge(call, call.end(), call.endExpr());
    }

    private String edge(Window call, Boundary edge, @Nullable Expression distance) {
        return switch (edge) {
            case UNBOUNDED_PRECEDING, UNBOUNDED_FOLLOWING -> edge.name().replace('_', ' ');
            case CURRENT_ROW_ROWS, CURRENT_ROW_RANGE -> "CURRENT ROW";
            case EXPR_PRECEDING_ROWS -> expressions.clause("%s PRECEDING", distance);
            case EXPR_FOLLOWING_ROWS -> expressions.clause("%s FOLLOWING", distance);
            default -> throw expressions.refusal(call, "a window whose frame is a distance in RANGE or GROUPS");
        };
    }

    private String format(Call call, String format) {
        if (!format.matches("(%[YmdHMS]|[-/.: _T])*")) {
            throw expressions.refusal(call, "strftime with more than %Y, %m, %d, %H, %M, %S and separators");
        }
        return Pattern.compile("%.|T")
                .matcher(format)
                .replaceAll(found -> FORMAT_LETTERS.getOrDefault(found.group(), "'T'"));
    }

    /** What a text that is written out says; empty for any other operand. */
    private static String text(Expression operand) {
        return operand.literal().flatMap(Literal::text).orElse("");
    }

    private static String word(Expression operand) {
        return usualName(text(operand));
    }

    private static String usualName(String name) {
        return OTHER_NAMES.getOrDefault(name.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
    }
}
