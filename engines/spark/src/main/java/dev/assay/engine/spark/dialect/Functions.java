package dev.assay.engine.spark.dialect;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The functions that are portable, each with what gives DuckDB's answer on Spark. Nothing else is ever called there, which
 * is what keeps {@code reflect} and its like out of reach. In a template, {0} is the first operand.
 */
public final class Functions {
    /** What DuckDB's trim takes for a space. */
    private static final String SPACES =
            "' \\u00a0\\u1680\\u2000\\u2001\\u2002\\u2003\\u2004\\u2005\\u2006\\u2007\\u2008\\u2009\\u200a\\u202f\\u205f\\u3000'";

    private static final String NUMBER = "[IiDFN]";
    private static final String TEXT = "[SsN]";
    private static final String MOMENT = "[ATZ]";
    /** Operands that both engines compare alike: of one family, or against a text that is written out. */
    static final String ALIKE = "[IiDFN]+|[SsN]+|[BsN]+|[ATZsN]+|[HsN]+|[IiNs]+";

    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\d|\\*|distinct|over)}");
    private static final Map<String, List<Form>> FORMS = new TreeMap<>();

    private record Form(String signature, String template) {}

    static {
        addArithmetic();
        addText();
        addTime();
        addAggregates();
        add("nullif", ALIKE, "nullif({0}, {1})");
        add("greatest", ALIKE, "greatest({*})");
        add("least", ALIKE, "least({*})");
    }

    private Functions() {}

    public static Set<String> names() {
        return FORMS.keySet();
    }

    /**
     * @param distinct what goes before an aggregate's operand
     * @param over what follows an aggregate or a window function: its filter and its window
     * @return empty if it is not portable with such operands
     */
    static Optional<String> call(String name, String signature, List<String> operands, String distinct, String over) {
        return FORMS.getOrDefault(name, List.of()).stream()
                .filter(form -> signature.matches(form.signature()))
                .findFirst()
                .map(form -> "("
                        + PLACEHOLDER
                                .matcher(form.template())
                                .replaceAll(found -> Matcher.quoteReplacement(
                                        switch (found.group(1)) {
                                            case "*" -> String.join(", ", operands);
                                            case "distinct" -> distinct;
                                            case "over" -> over;
                                            default -> operands.get(Integer.parseInt(found.group(1)));
                                        }))
                        + ")");
    }

    private static void addArithmetic() {
        for (String sign : List.of("+", "-", "*")) {
            add(sign, NUMBER + NUMBER, "{0} " + sign + " {1}");
        }
        add("+", NUMBER, "{0}");
        add("-", NUMBER, "- {0}");
        // DuckDB divides as doubles do, so by zero it gives an infinity, or NaN.
        add("/", NUMBER + NUMBER, "if({1} = 0, double({0}) * double('inf'), double({0}) / double({1}))");
        add("//", "[Ii][Ii]", "{0} div nullif({1}, 0)");
        add("% mod", "[IiD][IiD]", "{0} % nullif({1}, 0)");
        add("abs", NUMBER, "abs({0})");
        add("sign", NUMBER, "int(sign({0}))");
        add("round", NUMBER, "round({0})");
        add("round", "[IiD]i", "round({0}, {1})");
        // Spark would round the double's shortest decimal, and so 2.675 upwards.
        add("round", "Fi", "round({0} * pow(10, {1})) / pow(10, {1})");
        add("trunc", "F", "if(abs({0}) < 1e18, double(bigint({0})), {0})");
        add("floor", "D", "floor({0})");
        add("floor", "F", "if(abs({0}) < 1e18, double(floor({0})), {0})");
        add("ceil ceiling", "D", "ceil({0})");
        add("ceil ceiling", "F", "if(abs({0}) < 1e18, double(ceil({0})), {0})");
        add("pow power ** ^", NUMBER + NUMBER, "pow({0}, {1})");
        add("exp", NUMBER, "exp({0})");
        add("sqrt", NUMBER, "if({0} < 0, raise_error('cannot take the square root of a negative number'), sqrt({0}))");
        add(
                "ln",
                NUMBER,
                "if({0} <= 0, raise_error('cannot take the logarithm of a number that is not positive'), ln({0}))");
    }

    private static void addText() {
        String two = TEXT + TEXT;
        // To DuckDB a backslash in a pattern is a backslash.
        add("~~", two, "{0} LIKE replace({1}, '\\\\', '\\\\\\\\')");
        add("!~~", two, "{0} NOT LIKE replace({1}, '\\\\', '\\\\\\\\')");
        add("~~*", two, "{0} ILIKE replace({1}, '\\\\', '\\\\\\\\')");
        add("!~~*", two, "{0} NOT ILIKE replace({1}, '\\\\', '\\\\\\\\')");
        add("||", two, "concat({0}, {1})");
        add("concat", TEXT + "+", "concat_ws('', {*})");
        add("concat_ws", TEXT + "+", "concat_ws({*})");
        // DuckDB maps each letter alone, and to one letter.
        add("upper", TEXT, "upper(replace({0}, '\\u00df', '\\u1e9e'))");
        add("lower", TEXT, "lower(translate({0}, '\\u0130\\u03a3', 'i\\u03c3'))");
        add("length len", TEXT, "bigint(length({0}))");
        for (List<String> trim :
                List.of(List.of("trim", "BOTH"), List.of("ltrim", "LEADING"), List.of("rtrim", "TRAILING"))) {
            add(trim.get(0), TEXT, "trim(" + trim.get(1) + " " + SPACES + " FROM {0})");
            add(trim.get(0), two, "trim(" + trim.get(1) + " {1} FROM {0})");
        }
        add("left", TEXT + "i", "left({0}, {1})");
        add("right", TEXT + "i", "right({0}, {1})");
        add("substring substr", TEXT + "i", "substring({0}, {1})");
        add("substring substr", TEXT + "ii", "substring({0}, {1}, {2} - if({1} = 0, 1, 0))");
        add("replace", TEXT + two, "replace({*})");
        add("contains", two, "contains({*})");
        add("starts_with prefix", two, "startswith({*})");
        add("ends_with suffix", two, "endswith({*})");
        add("strpos instr position", two, "bigint(instr({*}))");
        add("md5", TEXT, "md5({0})");
        add("sha256", TEXT, "sha2({0}, 256)");
    }

    private static void addTime() {
        add("+", "A[Ii]", "date_add({0}, int({1}))");
        add("-", "A[Ii]", "date_sub({0}, int({1}))");
        add("-", "AA", "bigint(datediff({0}, {1}))");
        for (String sign : List.of("+", "-")) {
            add(sign, "[AT]V", "CAST({0} AS TIMESTAMP_NTZ) " + sign + " {1}");
            add(sign, "ZV", "{0} " + sign + " {1}");
        }
        List<String> units = List.of("years", "months", "weeks", "days", "hours", "minutes");
        for (String unit : units) {
            add("to_" + unit, "[Ii]", "make_interval(" + "0, ".repeat(units.indexOf(unit)) + "int({0}))");
        }
        for (String part : List.of("year", "quarter", "month", "day", "dayofyear", "hour", "minute", "second")) {
            add(part, MOMENT, "bigint(" + part + "({0}))");
        }
        add("week weekofyear", MOMENT, "bigint(weekofyear({0}))");
        add("dayofweek", MOMENT, "bigint(dayofweek({0}) - 1)");
        add("isodow", MOMENT, "bigint(weekday({0}) + 1)");
        add("last_day", MOMENT, "last_day({0})");
        add("make_date", "[Ii]{3}", "make_date(int({0}), int({1}), int({2}))");
        // Their first operand has been checked, and for strftime their second rewritten, by Calls.
        add("date_trunc", "s[AT]", "CAST(date_trunc({0}, {1}) AS TIMESTAMP_NTZ)");
        add("date_trunc", "sZ", "date_trunc({0}, {1})");
        add("date_diff", "s" + MOMENT + MOMENT, "bigint(datediff({2}, {1}))");
        add("strftime", MOMENT + "s", "date_format({0}, {1})");
    }

    private static void addAggregates() {
        // DuckDB sums integers in 128 bits.
        String wide = "sum({distinct}CAST({0} AS DECIMAL(20,0))){over}";
        String plain = "sum({distinct}{0}){over}";
        String count = " / nullif(count({distinct}{0}){over}, 0)";
        add("count_star count", "", "count(*){over}");
        add("count", ".", "count({distinct}{0}){over}");
        add("sum", "[Ii]", wide);
        add("sum", "[DF]", plain);
        add("avg mean", "[Ii]", "double(" + wide + ")" + count);
        add("avg mean", "[DF]", "double(" + plain + ")" + count);
        add("count_if countif", "B", "sum({distinct}int({0})){over}");
        add("median", "[IF]", "percentile({distinct}{0}, 0.5){over}");
        for (String name : List.of("min", "max")) {
            add(name, "[^X]", name + "({0}){over}");
        }
        for (String name : List.of("bool_and", "bool_or")) {
            add(name, "B", name + "({0}){over}");
        }
        for (String name : List.of("stddev", "stddev_samp", "stddev_pop", "variance", "var_samp", "var_pop")) {
            add(name, NUMBER, name + "({distinct}{0}){over}");
        }
        for (String name : List.of("row_number", "rank", "dense_rank")) {
            add(name, "", "bigint(" + name + "(){over})");
        }
        add("percent_rank", "", "percent_rank(){over}");
        add("cume_dist", "", "cume_dist(){over}");
        add("ntile", "i", "bigint(ntile({0}){over})");
        for (String name : List.of("lag", "lead")) {
            // DuckDB casts the default to the value's type, where Spark would widen both.
            add(name, ".(i[Ni]?)?|[Ss]i[Ss]", name + "({*}){over}");
        }
        add("first_value", ".", "first_value({0}){over}");
        add("last_value", ".", "last_value({0}){over}");
    }

    /** @param names with spaces between */
    private static void add(String names, String signature, String template) {
        for (String name : names.split(" ")) {
            FORMS.computeIfAbsent(name, any -> new ArrayList<>()).add(new Form(signature, template));
        }
    }
}
