package dev.assay.contracts.diff;

import static dev.assay.contracts.diff.ChangeKind.ROW_RULE_LOOSENED;
import static dev.assay.contracts.diff.ChangeKind.ROW_RULE_TIGHTENED;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Constraints;
import dev.assay.contracts.model.Constraints.Bound;
import dev.assay.contracts.model.Literals;
import dev.assay.contracts.model.StringFormat;
import dev.assay.core.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares the rules that one value can break. A rule that cannot be shown to be looser counts as tighter. */
record ConstraintDiff(Column old, Column next, Changes changes) {
    void compare() {
        Constraints was = old.constraints();
        Constraints now = next.constraints();
        compareEnums(was.allowedValues(), now.allowedValues());
        compareRule("pattern", was.pattern(), now.pattern(), (a, b) -> false, String::valueOf);
        compareRule("format", was.format(), now.format(), (a, b) -> false, StringFormat::label);
        compareRule("minLength", was.minLength(), now.minLength(), (a, b) -> b < a, String::valueOf);
        compareRule("maxLength", was.maxLength(), now.maxLength(), (a, b) -> b > a, String::valueOf);
        compareRule(
                "multipleOf",
                was.multipleOf(),
                now.multipleOf(),
                (a, b) -> a.remainder(b).signum() == 0,
                BigDecimal::toPlainString);
        if (old.type().equals(next.type()) || (Literals.isNumeric(old.type()) && Literals.isNumeric(next.type()))) {
            compareBounds("minimum", was.minimum(), now.minimum(), -1);
            compareBounds("maximum", was.maximum(), now.maximum(), 1);
        }
        if (was.uniqueItems() != now.uniqueItems()) {
            changes.add(
                    now.uniqueItems() ? ROW_RULE_TIGHTENED : ROW_RULE_LOOSENED,
                    "uniqueItems " + (now.uniqueItems() ? "added" : "removed"));
        }
        Changes.without(was.unchecked(), now.unchecked())
                .forEach(rule -> changes.add(ROW_RULE_LOOSENED, rule + " removed"));
        Changes.without(now.unchecked(), was.unchecked())
                .forEach(rule -> changes.add(ROW_RULE_TIGHTENED, rule + " added"));
    }

    private <T> void compareRule(
            String name, @Nullable T was, @Nullable T now, BiPredicate<T, T> loosens, Function<T, String> label) {
        boolean looser = now == null || (was != null && loosens.test(was, now));
        changes.compare(
                looser ? ROW_RULE_LOOSENED : ROW_RULE_TIGHTENED,
                name,
                was == null ? null : label.apply(was),
                now == null ? null : label.apply(now));
    }

    /** @param outward the direction in which this bound loosens */
    private void compareBounds(String name, @Nullable Bound was, @Nullable Bound now, int outward) {
        compareRule(
                name,
                inclusive(was, old.type(), outward),
                inclusive(now, next.type(), outward),
                (a, b) -> {
                    int order = Integer.signum(Literals.compare(next.type(), b.value(), a.value()));
                    return order == 0 ? !b.exclusive() : order == outward;
                },
                bound -> bound.value() + (bound.exclusive() ? " (exclusive)" : ""));
    }

    /** For whole numbers, above 0 and from 1 are one bound. */
    private static @Nullable Bound inclusive(@Nullable Bound bound, ColumnType type, int outward) {
        if (bound == null || !bound.exclusive() || type != ColumnType.Scalar.INTEGER) {
            return bound;
        }
        return new Bound(
                new BigDecimal(bound.value())
                        .subtract(BigDecimal.valueOf(outward))
                        .toPlainString(),
                false);
    }

    private void compareEnums(List<String> was, List<String> now) {
        if (was.isEmpty() || now.isEmpty()) {
            compareRule(
                    "enum",
                    was.isEmpty() ? null : was,
                    now.isEmpty() ? null : now,
                    (a, b) -> false,
                    ConstraintDiff::quoted);
            return;
        }
        noteValues(ChangeKind.ENUM_VALUE_REMOVED, "removed", onlyIn(old, next));
        noteValues(ChangeKind.ENUM_VALUE_ADDED, "added", onlyIn(next, old));
    }

    private void noteValues(ChangeKind kind, String verb, List<String> values) {
        if (!values.isEmpty()) {
            changes.add(
                    kind, (values.size() == 1 ? "enum value " : "enum values ") + quoted(values) + " " + verb, values);
        }
    }

    private static List<String> onlyIn(Column these, Column those) {
        Set<String> others = those.constraints().allowedValues().stream()
                .map(value -> Literals.canonical(those, value))
                .collect(Collectors.toSet());
        return these.constraints().allowedValues().stream()
                .filter(value -> !others.contains(Literals.canonical(these, value)))
                .toList();
    }

    private static String quoted(List<String> values) {
        return values.stream().map(Json::write).collect(Collectors.joining(", "));
    }
}
