package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Argument;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Constraints;
import dev.assay.contracts.model.Literals;
import dev.assay.contracts.model.StringFormat;
import dev.assay.core.Labelled;
import dev.assay.core.Suggestions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers one column's constraints from every place where a contract may spell them. */
final class ValueRules {
    private final ValueForm form;
    private final ColumnType type;
    private final DeclaredType declared;
    private final Section options;
    private final String path;
    private final Enforcement enforcement;
    private final List<Argument> unchecked = new ArrayList<>();
    private List<String> allowed = List.of();
    private @Nullable String pattern;

    ValueRules(ValueForm form, DeclaredType declared, Section options, String path, Enforcement enforcement) {
        this.form = form;
        this.type = form.type();
        this.declared = declared;
        this.options = options;
        this.path = path;
        this.enforcement = enforcement;
        this.pattern = type == Scalar.TEXT ? pattern(options).orElse(null) : null;
    }

    /** Takes over an {@code invalidValues} rule, unless it says more than an enum and one pattern can. */
    boolean absorb(Section arguments) {
        boolean patterned = arguments.has("pattern");
        if (patterned
                && (type != Scalar.TEXT
                        || (pattern != null
                                && !arguments.text("pattern").orElse("").equals(pattern)))) {
            return false;
        }
        if (patterned) {
            pattern = pattern(arguments).orElse(null);
        }
        allowOnly(arguments, "validValues");
        return true;
    }

    /** Where an enum is spelt twice, a value must be in both. */
    void allowOnly(Section section, String key) {
        if (!section.has(key)) {
            return;
        }
        if (!(section.node(key).orElse(null) instanceof Node.Sequence)) {
            section.error(key, key + " must be a list, as in [new, paid].");
            return;
        }
        List<String> values = section.items(key).stream()
                .flatMap(item -> enumValue(item, section, key).stream())
                .distinct()
                .toList();
        allowed = allowed.isEmpty()
                ? values
                : allowed.stream().filter(values::contains).toList();
        if (allowed.isEmpty()) {
            section.error(key, key + " leaves " + path + " no value at all. List the values once, or remove it.");
        }
    }

    Constraints constraints() {
        options.keys().stream()
                .filter(OdcsKeys.OPTIONS.keys()::contains)
                .filter(options::has)
                .forEach(this::checkApplies);
        Bounds bounds = Bounds.of(form, declared, options);
        String unit = type.lengthKeyword();
        Integer minLength =
                options.whole("min" + unit, 0).filter(least -> least > 0).orElse(null);
        Stream<Integer> physicalLength =
                type == Scalar.TEXT && declared.physical().isSizedText()
                        ? declared.physical().sizes().stream().filter(size -> size > 0 && size < Integer.MAX_VALUE)
                        : Stream.empty();
        Integer maxLength = Stream.concat(options.whole("max" + unit, 0).stream(), physicalLength)
                .min(Integer::compare)
                .orElse(null);
        if (minLength != null && maxLength != null && minLength > maxLength) {
            options.error(
                    "min" + unit,
                    "No value of " + path + " can be at least " + minLength + " and at most " + maxLength + " long.");
        }
        StringFormat format = type == Scalar.TEXT ? format().orElse(null) : null;
        return new Constraints(
                allowed,
                pattern,
                bounds.minimum(),
                bounds.maximum(),
                minLength,
                maxLength,
                format,
                multipleOf().orElse(null),
                type instanceof ColumnType.ListOf && options.isOn("uniqueItems"),
                unchecked.stream().sorted(Comparator.comparing(Argument::name)).toList());
    }

    private void checkApplies(String key) {
        boolean opaque = type == Scalar.JSON;
        boolean applies = switch (key) {
            case "minLength", "maxLength", "pattern" -> type == Scalar.TEXT;
            case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum" ->
                Literals.isNumeric(type) || Literals.isTemporal(type);
            case "format" -> type == Scalar.TEXT || Literals.isNumeric(type) || Literals.isTemporal(type);
            case "multipleOf" -> Literals.isNumeric(type);
            case "precision", "scale" -> type instanceof ColumnType.Decimal || type == Scalar.DOUBLE;
            case "timezone", "defaultTimezone" -> Literals.isTemporal(type);
            case "minItems", "maxItems", "uniqueItems" -> type instanceof ColumnType.ListOf || opaque;
            case "minProperties", "maxProperties" ->
                type instanceof ColumnType.MapOf || type instanceof ColumnType.Struct || opaque;
            case "required" -> type instanceof ColumnType.Struct || opaque;
            default -> true;
        };
        if (!applies) {
            options.error(
                    key,
                    key + " does not apply to " + path + ", which is of type " + type.label()
                            + ". Remove it, or change the type.");
        } else if (key.equals("format") && Literals.isNumeric(type) && type != Scalar.INTEGER) {
            options.word(key, List.of("f32", "f64"));
        } else if ((opaque && !key.equals("enum"))
                || (type instanceof ColumnType.Struct && key.endsWith("Properties"))) {
            leaveUnchecked(key);
        }
    }

    private void leaveUnchecked(String key) {
        Argument rule = new Argument(key, options.texts(key), key.equals("required"), false);
        unchecked.add(rule);
        enforcement.declared(Enforcement.Gap.VALUE_RULE, options.line(key), rule + " on " + path);
    }

    private Optional<String> enumValue(Node item, Section section, String key) {
        Node value = item instanceof Node.Mapping mapping
                ? OdcsKeys.ENUM_VALUE
                        .check(new Section(mapping, section.findings()))
                        .written("value")
                        .orElse(item)
                : item;
        if (!(value instanceof Node.Scalar scalar)) {
            section.findings().error(item.line(), "Each entry of " + key + " is a plain value, or `value: x`.");
            return Optional.empty();
        }
        if (scalar.isNull()) {
            section.findings()
                    .warn(
                            item.line(),
                            "A null in " + key
                                    + " is skipped, since `required` decides on NULL. For the text, put it in quotes.");
            return Optional.empty();
        }
        if (type == Scalar.JSON
                || Literals.canonical(type, scalar.text(), form.zone()).isEmpty()) {
            section.findings()
                    .error(item.line(), "\"" + scalar.text() + "\" in " + key + " is not " + form.expected() + ".");
        }
        return Optional.of(scalar.text());
    }

    private Optional<BigDecimal> multipleOf() {
        return !Literals.isNumeric(type)
                ? Optional.empty()
                : options.parsed(
                        "multipleOf",
                        form.expected() + " above zero",
                        text -> form.canonical(text).flatMap(Literals::number).filter(number -> number.signum() > 0));
    }

    private Optional<StringFormat> format() {
        Optional<String> written = options.trimmed("format");
        if (written.isEmpty()) {
            return Optional.of(StringFormat.UUID)
                    .filter(uuid -> declared.physical().name().equals("uuid"));
        }
        Optional<StringFormat> format =
                Labelled.find(StringFormat.class, written.get().replaceFirst("(?i)^url$", "uri"));
        if (format.isEmpty()) {
            Suggestions.closest(
                            written.get(),
                            Arrays.stream(StringFormat.values())
                                    .map(StringFormat::label)
                                    .toList())
                    .filter(known -> !written.get().equals("iri"))
                    .ifPresentOrElse(
                            known -> options.error(
                                    "format", written.get() + " is not a format. Did you mean " + known + "?"),
                            () -> leaveUnchecked("format"));
        }
        return format;
    }

    static Optional<String> pattern(Section section) {
        return section.text("pattern").filter(pattern -> {
            Optional<String> fault = Patterns.fault(pattern);
            fault.ifPresent(why -> section.error(
                    "pattern",
                    "The pattern " + pattern + " is not valid in RE2, which has no look-around or back-references: "
                            + why + "."));
            if (fault.isEmpty() && !Patterns.isAnchored(pattern)) {
                section.warn(
                        "pattern",
                        "The pattern " + pattern
                                + " lacks anchors, so it passes any text that holds a match. To match the whole value, write ^(?:"
                                + pattern + ")$.");
            }
            return fault.isEmpty();
        });
    }
}
