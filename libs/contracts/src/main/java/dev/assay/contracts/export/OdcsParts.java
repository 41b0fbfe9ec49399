package dev.assay.contracts.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.contracts.model.Argument;
import dev.assay.contracts.model.QualityRule;
import dev.assay.contracts.model.SettingValue;
import dev.assay.contracts.model.SettingValues;
import dev.assay.contracts.model.Wording;
import java.util.List;

/** The parts of ODCS that a contract, a dataset and a column have in common. */
final class OdcsParts {
    private OdcsParts() {}

    static void wording(Wording wording, String titleKey, ObjectNode owner) {
        Trees.putIfAny(owner, titleKey, wording.title());
        Trees.putIfAny(owner, "description", wording.description());
        Trees.putIfAny(owner, "classification", wording.classification());
        Trees.setIfAny(owner, "tags", Trees.texts(wording.tags()));
        if (wording.deprecated()) {
            owner.put("deprecated", true);
        }
    }

    static void settings(SettingValues settings, ObjectNode owner) {
        settings.chosen()
                .forEach((setting, value) -> owner.withArrayProperty("customProperties")
                        .addObject()
                        .put("property", setting.key())
                        .set("value", value(value)));
    }

    /** The short form holds only two plain names. */
    static String reference(String dotted) {
        return dotted.contains("#") || dotted.matches("[A-Za-z_]\\w*\\.[A-Za-z_]\\w*")
                ? dotted
                : "schema/" + dotted.replace(".", "/properties/");
    }

    static ObjectNode rule(QualityRule rule) {
        ObjectNode entry = Trees.object()
                .put(rule.kind().isMetric() ? "metric" : "type", rule.kind().key());
        wording(rule.wording(), "name", entry);
        Trees.putIfAny(entry, "engine", rule.engine());
        Trees.putIfAny(entry, rule.kind() == QualityRule.Kind.SQL ? "query" : "implementation", rule.body());
        rule.arguments()
                .forEach(argument -> entry.withObjectProperty("arguments").set(argument.name(), value(argument)));
        QualityRule.Threshold threshold = rule.threshold();
        if (threshold != null) {
            List<DecimalNode> limits =
                    threshold.values().stream().map(DecimalNode::new).toList();
            entry.set(
                    threshold.operator().key(),
                    threshold.operator().takesRange() ? Trees.array(limits) : limits.get(0));
            Trees.putIfAny(entry, "unit", threshold.percent() ? "percent" : null);
        }
        if (rule.severity() != QualityRule.Severity.ERROR) {
            entry.put("severity", rule.severity().label());
        }
        return entry;
    }

    static JsonNode value(Argument argument) {
        if (!argument.list() && argument.values().size() == 1) {
            return TextNode.valueOf(argument.values().get(0));
        }
        ArrayNode values = Trees.texts(argument.values());
        return argument.withNull() ? values.addNull() : values;
    }

    private static JsonNode value(SettingValue value) {
        if (value instanceof SettingValue.Flag flag) {
            return BooleanNode.valueOf(flag.on());
        }
        if (value instanceof SettingValue.Amount amount) {
            return new DecimalNode(amount.amount());
        }
        if (value instanceof SettingValue.Texts list) {
            return Trees.texts(list.texts());
        }
        if (value instanceof SettingValue.Mappings pairs) {
            ObjectNode mapping = Trees.object();
            pairs.mappings().forEach(pair -> mapping.put(pair.from(), pair.to()));
            return mapping;
        }
        return TextNode.valueOf(value instanceof SettingValue.Text text ? text.text() : value.label());
    }
}
