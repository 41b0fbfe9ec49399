package dev.assay.contracts.export;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Constraints;
import dev.assay.contracts.model.StringFormat;

/** A column's constraints in JSON Schema's keywords, which ODCS has taken over. */
final class ValueKeywords {
    private ValueKeywords() {}

    static ObjectNode of(Column column) {
        Constraints rules = column.constraints();
        ObjectNode keywords = Trees.object();
        Constraints.Bound minimum = rules.minimum();
        Constraints.Bound maximum = rules.maximum();
        if (minimum != null) {
            keywords.set(minimum.exclusive() ? "exclusiveMinimum" : "minimum", Trees.value(column, minimum.value()));
        }
        if (maximum != null) {
            keywords.set(maximum.exclusive() ? "exclusiveMaximum" : "maximum", Trees.value(column, maximum.value()));
        }
        Trees.putIfAny(keywords, "multipleOf", rules.multipleOf());
        Trees.putIfAny(keywords, "min" + column.type().lengthKeyword(), rules.minLength());
        Trees.putIfAny(keywords, "max" + column.type().lengthKeyword(), rules.maxLength());
        Trees.putIfAny(keywords, "pattern", rules.pattern());
        StringFormat format = rules.format();
        Trees.putIfAny(keywords, "format", format == null ? null : format.label());
        return rules.uniqueItems() ? keywords.put("uniqueItems", true) : keywords;
    }
}
