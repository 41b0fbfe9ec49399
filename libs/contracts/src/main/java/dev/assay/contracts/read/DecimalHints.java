package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Spells out a decimal that a property declares as other tools do: by a type for money, or in custom properties. */
final class DecimalHints {
    /** In the order of a physical type's sizes. */
    static final List<String> KEYS = List.of("precision", "scale");

    private static final Map<String, String> MONEY =
            Map.of("money", "decimal(19,4)", "currency", "decimal(19,4)", "smallmoney", "decimal(10,4)");

    private DecimalHints() {}

    static Section spellOut(Section property) {
        PhysicalType physical = PhysicalType.parse(property.text("physicalType").orElse(""));
        String money = MONEY.get(physical.name());
        boolean isNumber = property.trimmed("logicalType")
                .map("number"::equalsIgnoreCase)
                .orElse(money != null || physical.isDecimal());
        if (!isNumber || physical.isFloat() || physical.range().isPresent()) {
            return property;
        }
        Section typed = money == null
                ? property
                : property.with("physicalType", new Node.Scalar(money, false, property.line("physicalType")));
        Map<String, Node.Entry> hints = new LinkedHashMap<>(CustomProperties.entries(property));
        // A precision alone may as well mean digits after the point.
        if (money == null && !physical.isDecimal() && size(hints, "scale").isEmpty()) {
            return typed;
        }
        Section options = property.section("logicalTypeOptions");
        List<Integer> sizes = physical.isDecimal() ? physical.sizes() : List.of();
        for (int i = 0; i < KEYS.size(); i++) {
            String key = KEYS.get(i);
            Optional<Integer> hint = size(hints, key);
            // One that the type contradicts stays behind, to be named as not enforced.
            if (hint.isPresent()
                    && !options.has(key)
                    && (i >= sizes.size() || hint.get().equals(sizes.get(i)))) {
                options = options.with(key, new Node.Scalar(hint.get().toString(), true, property.line()));
                hints.remove(key);
                hints.remove("property");
                typed = typed.with("logicalTypeOptions", options.mapping())
                        .with("customProperties", property.with(hints).mapping());
            }
        }
        return typed;
    }

    private static Optional<Integer> size(Map<String, Node.Entry> hints, String key) {
        Node.Entry hint = hints.get(key);
        return hint != null
                        && hint.value() instanceof Node.Scalar value
                        && value.text().matches("[0-9]{1,3}")
                ? Optional.of(Integer.valueOf(value.text()))
                : Optional.empty();
    }
}
