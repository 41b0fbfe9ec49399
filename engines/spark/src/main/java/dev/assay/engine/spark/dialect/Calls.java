package dev.assay.engine.spark.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    String translate(JsonNode call) {
        String name = usualName(call.path("function_name").asText());
        List<JsonNode> operands =
                new ArrayList<>(call.path("children").valueStream().toList());
        Stream.of("offset_expr", "default_expr")
                .map(call::path)
                .filter(Queries::isGiven)
                .forEach(operands::add);
        if (name.equals("date_part") && word(operands.get(0)).matches(PARTS)) {
            name = word(operands.remove(0));
        }
        if (!Functions.names().contains(name)) {
            throw expressions.refusal(call, "the function " + name);
        }
        if (Queries.isGiven(call.at("/order_bys/orders"))
                || Queries.isGiven(call.path("arg_orders"))
                || call.path("ignore_nulls").asBoolean()
                || call.path("export_state").asBoolean()) {
            throw expressions.refusal(call, name + " with ORDER BY or IGNORE NULLS in its brackets");
        }
        List<String> values =
                new ArrayList<>(operands.stream().map(expressions::translate).toList());
        String signature = Kind.signature(operands);
        Unportable refusal = expressions.refusal(call, name + " of " + Kind.names(operands));
        if (JOINING.contains(name)) {
            for (int i = 0; i < values.size(); i++) {
                values.set(i, Casts.text(operands.get(i), values.get(i)).orElseThrow(() -> refusal));
            }
            signature = "S".repeat(values.size());
        } else if (name.equals("strftime") && signature.endsWith("s")) {
            values.set(
                    1, Sql.text(format(call, operands.get(1).at("/value/value").asText())));
        } else if (name.startsWith("date_")
                && !word(operands.get(0))
                        .matches(name.equals("date_diff") ? "day" : "year|quarter|month|week|day|hour|minute|second")) {
            throw expressions.refusal(call, name + " with this unit");
        }
        return Functions.call(
                        name,
                        signature,
                        values,
                        call.path("distinct").asBoolean() ? "DISTINCT " : "",
                        filter(call) + window(call))
                .orElseThrow(() -> refusal);
    }

    private String filter(JsonNode call) {
        return Stream.of("filter", "filter_expr")
                .map(call::path)
                .filter(Queries::isGiven)
                .map(condition -> " FILTER (WHERE " + expressions.translate(condition) + ")")
                .collect(Collectors.joining());
    }

    private String window(JsonNode call) {
        if (!call.path("class").asText().equals("WINDOW")) {
            return "";
        }
        if (!call.path("exclude_clause").asText().equals("NO_OTHER")) {
            throw expressions.refusal(call, "EXCLUDE in a window");
        }
        String start = call.path("start").asText();
        String end = call.path("end").asText();
        boolean usual = start.equals("UNBOUNDED_PRECEDING") && end.equals("CURRENT_ROW_RANGE");
        return " OVER ("
                + (Queries.isGiven(call.path("partitions"))
                        ? "PARTITION BY " + Sql.list(call.path("partitions"), expressions::translate)
                        : "")
                + (Queries.isGiven(call.path("orders"))
                        ? " ORDER BY " + Sql.list(call.path("orders"), expressions::order)
                        : "")
                + (usual
                        ? ""
                        : "%s BETWEEN %s AND %s"
                                .formatted(
                                        (start + end).contains("RANGE") ? " RANGE" : " ROWS",
                                        edge(call, start, "start_expr"),
                                        edge(call, end, "end_expr")))
                + ")";
    }

    private String edge(JsonNode call, String edge, String distance) {
        return switch (edge) {
            case "UNBOUNDED_PRECEDING", "UNBOUNDED_FOLLOWING" -> edge.replace('_', ' ');
            case "CURRENT_ROW_ROWS", "CURRENT_ROW_RANGE" -> "CURRENT ROW";
            case "EXPR_PRECEDING_ROWS" -> expressions.translate(call.path(distance)) + " PRECEDING";
            case "EXPR_FOLLOWING_ROWS" -> expressions.translate(call.path(distance)) + " FOLLOWING";
            default -> throw expressions.refusal(call, "a window whose frame is a distance in RANGE or GROUPS");
        };
    }

    private String format(JsonNode call, String format) {
        if (!format.matches("(%[YmdHMS]|[-/.: _T])*")) {
            throw expressions.refusal(call, "strftime with more than %Y, %m, %d, %H, %M, %S and separators");
        }
        return Pattern.compile("%.|T")
                .matcher(format)
                .replaceAll(found -> FORMAT_LETTERS.getOrDefault(found.group(), "'T'"));
    }

    /** What a text that is written out says; empty for any other operand. */
    private static String word(JsonNode operand) {
        return usualName(operand.at("/value/value").asText());
    }

    private static String usualName(String name) {
        return OTHER_NAMES.getOrDefault(name.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
    }
}
