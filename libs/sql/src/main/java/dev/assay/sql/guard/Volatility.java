package dev.assay.sql.guard;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds what makes SQL give another answer on the same rows: the clock, or chance. */
public final class Volatility {
    private static final Pattern FUNCTIONS = Pattern.compile(
            "now|today|ago|(get_)?current_.*|transaction_timestamp|txid_current|random|setseed|uuid(v[47])?|gen_random_uuid|nextval|currval");
    /** These need no brackets, so the parser takes them for columns. */
    private static final Pattern KEYWORDS = Pattern.compile("current_(date|time|timestamp)|localtime(stamp)?");

    private Volatility() {}

    /** The first such thing anywhere in the statement. */
    public static Optional<String> in(ParsedSelect select) {
        return below(select.statement());
    }

    private static Optional<String> below(JsonNode node) {
        return of(node).or(() ->
                node.valueStream().flatMap(child -> below(child).stream()).findFirst());
    }

    /** The name of what this node of a parse tree calls, if that is volatile. Its children are not looked at. */
    public static Optional<String> of(JsonNode node) {
        if (node.has("function_name")) {
            String name = ParsedSelect.lower(node.path("function_name"));
            boolean againstToday = name.equals("age") && node.path("children").size() == 1;
            return Optional.of(name)
                    .filter(any -> againstToday || FUNCTIONS.matcher(name).matches());
        }
        if (node.hasNonNull("sample")) {
            return Optional.of("a sample");
        }
        return Optional.of(ParsedSelect.lower(node.at("/column_names/0")))
                .filter(name -> node.path("column_names").size() == 1
                        && KEYWORDS.matcher(name).matches());
    }
}
