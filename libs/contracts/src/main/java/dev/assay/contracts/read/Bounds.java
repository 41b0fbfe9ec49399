package dev.assay.contracts.read;

import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Constraints.Bound;
import dev.assay.contracts.model.Literals;
import dev.assay.contracts.read.PhysicalType.Range;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tightest of a column's declared bounds and those of its physical type. */
record Bounds(@Nullable Bound minimum, @Nullable Bound maximum) {
    static Bounds of(ValueForm form, DeclaredType declared, Section options) {
        ColumnType type = form.type();
        if (!Literals.isNumeric(type) && !Literals.isTemporal(type)) {
            return new Bounds(null, null);
        }
        List<Bound> lower = written(form, options, "minimum", "exclusiveMinimum");
        List<Bound> upper = written(form, options, "maximum", "exclusiveMaximum");
        Optional<Range> range = type == ColumnType.Scalar.INTEGER ? declared.range(options) : Optional.empty();
        range.flatMap(held -> narrow(held.least())).ifPresent(lower::add);
        range.flatMap(held -> narrow(held.greatest())).ifPresent(upper::add);
        if (range.filter(held -> held.greatest().bitLength() >= Long.SIZE).isPresent()) {
            options.warn(
                    "format",
                    "Integers are stored in 64 bits with a sign, and larger ones are rejected. For those, use a decimal(38,0).");
        }
        Comparator<Bound> byValue = (first, second) -> Literals.compare(type, first.value(), second.value());
        Bound minimum =
                lower.stream().max(byValue.thenComparing(Bound::exclusive)).orElse(null);
        Bound maximum = upper.stream()
                .max(byValue.reversed().thenComparing(Bound::exclusive))
                .orElse(null);
        if (minimum != null && maximum != null) {
            int order = byValue.compare(minimum, maximum);
            if (order > 0 || (order == 0 && (minimum.exclusive() || maximum.exclusive()))) {
                options.error(
                        "minimum",
                        "No value lies between the minimum " + minimum.value() + " and the maximum " + maximum.value()
                                + ".");
            }
        }
        return new Bounds(minimum, maximum);
    }

    private static Optional<Bound> narrow(BigInteger limit) {
        return limit.bitLength() < Long.SIZE - 1 ? Optional.of(new Bound(limit.toString(), false)) : Optional.empty();
    }

    /** The exclusive key is a flag on the other in ODCS 3.0, and a bound of its own from 3.1. */
    private static List<Bound> written(ValueForm form, Section options, String key, String exclusiveKey) {
        boolean isFlag = options.text(exclusiveKey)
                .filter(text -> text.matches("(?i)true|false"))
                .isPresent();
        boolean exclusive = isFlag && options.isOn(exclusiveKey);
        List<Bound> bounds = new ArrayList<>();
        options.parsed(key, form.expected(), form::canonical)
                .ifPresent(value -> bounds.add(new Bound(value, exclusive)));
        if (!isFlag) {
            options.parsed(exclusiveKey, form.expected(), form::canonical)
                    .ifPresent(value -> bounds.add(new Bound(value, true)));
        } else if (exclusive && !options.has(key)) {
            options.error(exclusiveKey, exclusiveKey + ": true needs a " + key + " beside it.");
        }
        return bounds;
    }
}
