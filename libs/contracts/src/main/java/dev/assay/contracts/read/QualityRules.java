package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Argument;
import dev.assay.contracts.model.Literals;
import dev.assay.contracts.model.QualityRule;
import dev.assay.contracts.model.QualityRule.Kind;
import dev.assay.contracts.model.QualityRule.Operator;
import dev.assay.contracts.model.QualityRule.Severity;
import dev.assay.contracts.model.QualityRule.Threshold;
import dev.assay.contracts.model.Wording;
import dev.assay.core.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads {@code quality}. An entry with several operators is a rule for each. */
final class QualityRules {
    /** With the names that ODCS 3.0 gave them. */
    private static final Map<String, Kind> METRICS = Map.of(
            "nullValues",
            Kind.NULL_VALUES,
            "nullCheck",
            Kind.NULL_VALUES,
            "missingValues",
            Kind.MISSING_VALUES,
            "invalidValues",
            Kind.INVALID_VALUES,
            "validValues",
            Kind.INVALID_VALUES,
            "duplicateValues",
            Kind.DUPLICATE_VALUES,
            "duplicateCount",
            Kind.DUPLICATE_VALUES,
            "rowCount",
            Kind.ROW_COUNT,
            "countCheck",
            Kind.ROW_COUNT);

    private static final String OBJECT = "\\$?\\{(object|table|model)}";
    private static final String PROPERTY = "\\$?\\{(property|column|field)}";
    private static final Threshold NONE_AT_ALL = new Threshold(Operator.EQUAL, List.of(BigDecimal.ZERO), false);

    record Declared(QualityRule rule, Section arguments, int line) {
        /** Whether a single row that the metric counts breaks the rule. */
        boolean forbidsAny(Kind metric) {
            Threshold limit = rule.threshold();
            if (rule.kind() != metric || rule.severity() != Severity.ERROR || limit == null) {
                return false;
            }
            BigDecimal value = limit.values().get(0);
            return switch (limit.operator()) {
                case EQUAL, AT_MOST -> value.signum() == 0;
                case LESS -> !limit.percent() && value.compareTo(BigDecimal.ONE) == 0;
                default -> false;
            };
        }

        QualityRule report(String owner, Enforcement enforcement) {
            if (rule.threshold() == null) {
                enforcement.declared(Enforcement.Gap.FOREIGN_RULE, line, rule.label() + " on " + owner);
            }
            return rule;
        }
    }

    private QualityRules() {}

    static List<Declared> read(Section owner) {
        return owner.sections("quality").stream()
                .flatMap(entry -> rules(OdcsKeys.RULE.check(entry)).stream())
                .toList();
    }

    /** Whether it stands, in a query, for the rule's table or column. */
    static boolean isPlaceholder(String text) {
        return text.matches(OBJECT) || text.matches(PROPERTY);
    }

    private static List<Declared> rules(Section entry) {
        Kind kind = kind(entry);
        Section arguments = arguments(entry, kind);
        List<Argument> values = !kind.isMetric()
                ? List.of()
                : arguments.keys().stream()
                        .sorted()
                        .map(key -> argument(arguments, key))
                        .toList();
        Wording wording = new Wording(
                entry.trimmed("name").orElse(null),
                entry.trimmed("description").orElse(null),
                null,
                entry.texts("tags"),
                false);
        String body = body(entry, kind);
        Severity severity = severity(entry);
        if (kind == Kind.TEXT || kind == Kind.CUSTOM) {
            String engine = kind == Kind.TEXT ? null : entry.trimmed("engine").orElse("library");
            return List.of(new Declared(
                    new QualityRule(kind, values, null, body, engine, severity, wording), arguments, entry.line()));
        }
        return thresholds(entry, kind).stream()
                .map(limit -> new Declared(
                        new QualityRule(kind, values, limit, body, null, severity, wording), arguments, entry.line()))
                .toList();
    }

    private static Kind kind(Section entry) {
        String key = entry.has("rule") && !entry.has("metric") ? "rule" : "metric";
        String implied = entry.has("query")
                ? "sql"
                : entry.has("engine")
                        ? "custom"
                        : entry.has(key) || !entry.has("description") || hasThreshold(entry) ? "library" : "text";
        String type =
                entry.word("type", List.of("library", "sql", "text", "custom")).orElse(implied);
        if (!type.equals("library")) {
            if (entry.has(key)) {
                entry.error(
                        key, "A rule of type " + type + " has no " + key + ". Remove it, or make the type library.");
            }
            return Kind.valueOf(type.toUpperCase(Locale.ROOT));
        }
        String metric = entry.required(key, "rowCount").orElse("");
        if (!METRICS.containsKey(metric)) {
            Vocabulary.meant(metric, METRICS.keySet())
                    .ifPresent(known -> entry.error(key, metric + " is not a metric. Did you mean " + known + "?"));
        }
        return METRICS.getOrDefault(metric, Kind.CUSTOM);
    }

    private static boolean hasThreshold(Section entry) {
        return entry.keys().stream().anyMatch(key -> key.startsWith("must"));
    }

    /** ODCS 3.0 has validValues on the rule itself. */
    private static Section arguments(Section entry, Kind kind) {
        Section written = entry.section("arguments");
        Map<String, Node.Entry> entries = new LinkedHashMap<>(written.mapping().entries());
        entry.node("validValues")
                .ifPresent(values ->
                        entries.putIfAbsent("validValues", new Node.Entry(values, entry.line("validValues"))));
        Section arguments = written.with(entries);
        if (kind == Kind.INVALID_VALUES && !arguments.has("validValues") && !arguments.has("pattern")) {
            entry.error("arguments", "invalidValues needs validValues or a pattern under arguments.");
        }
        if (kind == Kind.INVALID_VALUES) {
            ValueRules.pattern(arguments);
        }
        return kind.isMetric() ? OdcsKeys.ARGUMENTS.check(arguments) : arguments;
    }

    private static Argument argument(Section arguments, String key) {
        List<Node> items = arguments.items(key);
        return new Argument(
                key,
                items.stream()
                        .filter(item -> !item.isNull())
                        .map(QualityRules::textOf)
                        .toList(),
                !(arguments.node(key).orElse(null) instanceof Node.Scalar),
                items.stream().anyMatch(Node::isNull));
    }

    private static @Nullable String body(Section entry, Kind kind) {
        if (kind == Kind.SQL) {
            return entry.required("query", "SELECT count(*) FROM {object}")
                    .orElse("")
                    .replaceAll(OBJECT, "{object}")
                    .replaceAll(PROPERTY, "{property}");
        }
        if (kind != Kind.CUSTOM) {
            return null;
        }
        return textOf(entry.node("implementation").orElse(entry.mapping())).strip();
    }

    /** What has parts is given as JSON, in which every value is text. */
    private static String textOf(Node node) {
        return node instanceof Node.Scalar scalar ? scalar.text() : json(node);
    }

    private static String json(Node node) {
        if (node instanceof Node.Mapping mapping) {
            return mapping.entries().entrySet().stream()
                    .map(entry -> Json.write(entry.getKey()) + ": "
                            + json(entry.getValue().value()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (node instanceof Node.Sequence list) {
            return list.items().stream().map(QualityRules::json).collect(Collectors.joining(", ", "[", "]"));
        }
        return Json.write(textOf(node));
    }

    private static Severity severity(Section entry) {
        return switch (entry.trimmed("severity").orElse("error").toLowerCase(Locale.ROOT)) {
            case "info" -> Severity.INFO;
            case "warning", "warn" -> Severity.WARNING;
            case "error" -> Severity.ERROR;
            default -> {
                entry.warn("severity", "A severity other than info or warning is taken as error.");
                yield Severity.ERROR;
            }
        };
    }

    private static List<Threshold> thresholds(Section entry, Kind kind) {
        boolean percent = kind.isMetric()
                ? entry.word("unit", List.of("rows", "percent"))
                        .filter("percent"::equals)
                        .isPresent()
                : entry.text("unit").filter("percent"::equals).isPresent();
        List<Threshold> thresholds = new ArrayList<>();
        for (String key : entry.keys()) {
            Arrays.stream(Operator.values())
                    .filter(operator -> operator.key().equals(key.replace("ThanOr", "Or")))
                    .forEach(operator -> limits(entry, key, operator)
                            .ifPresent(values -> thresholds.add(new Threshold(operator, values, percent))));
        }
        entry.keys().stream()
                .filter(key -> key.startsWith("must")
                        && Vocabulary.meant(key, OdcsKeys.RULE.keys()).isEmpty())
                .forEach(
                        key -> entry.error(
                                key,
                                key
                                        + " is not a limit. Use mustBe, mustBeGreaterThan, mustBeLessThan, mustBeBetween or their like."));
        if (hasThreshold(entry)) {
            return thresholds;
        }
        if (kind == Kind.SQL || kind == Kind.ROW_COUNT) {
            entry.findings().error(entry.line(), "This rule needs a limit, as in `mustBeGreaterThan: 0`.");
        }
        return List.of(NONE_AT_ALL);
    }

    private static Optional<List<BigDecimal>> limits(Section entry, String key, Operator operator) {
        List<Node.Scalar> written = entry.scalars(key);
        List<BigDecimal> values = written.stream()
                .flatMap(value -> Literals.number(value.text()).stream())
                .toList();
        boolean valid = values.size() == written.size()
                && (operator.takesRange()
                        ? values.size() == 2 && values.get(0).compareTo(values.get(1)) < 0
                        : values.size() == 1);
        if (!valid) {
            entry.error(
                    key, key + " must be " + (operator.takesRange() ? "two numbers, the smaller first." : "a number."));
        }
        return valid ? Optional.of(values) : Optional.empty();
    }
}
