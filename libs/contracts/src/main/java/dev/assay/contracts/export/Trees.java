package dev.assay.contracts.export;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Literals;
import dev.assay.core.Json;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Builds the trees of exported documents, and writes them as JSON or YAML. */
final class Trees {
    /** Text that YAML 1.1 or 1.2 may take for something else, beyond what the emitter quotes of itself. */
    private static final Pattern NOT_PLAIN = Pattern.compile("(?![0-9]+\\.[0-9]+\\.[0-9]+$)[-+.0-9].*|[yYnN=]");

    private static final Pattern NEEDS_ESCAPES = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}&&[^\\n]]");

    private Trees() {}

    static ObjectNode object() {
        return Json.MAPPER.createObjectNode();
    }

    static ArrayNode array(List<? extends JsonNode> items) {
        return Json.MAPPER.createArrayNode().addAll(items);
    }

    static ArrayNode texts(List<String> texts) {
        return array(texts.stream().map(TextNode::valueOf).toList());
    }

    static void putIfAny(ObjectNode parent, String key, @Nullable String text) {
        if (text != null) {
            parent.put(key, text);
        }
    }

    static void putIfAny(ObjectNode parent, String key, @Nullable Number number) {
        if (number != null) {
            parent.set(key, new DecimalNode(new BigDecimal(number.toString())));
        }
    }

    static void setIfAny(ObjectNode parent, String key, JsonNode container) {
        if (!container.isEmpty()) {
            parent.set(key, container);
        }
    }

    /** A value of the column, as a number or a boolean where it is one. */
    static JsonNode value(Column column, String written) {
        String value = Literals.canonical(column, written);
        if (Literals.isNumeric(column.type())) {
            return new DecimalNode(new BigDecimal(value));
        }
        return column.type() == ColumnType.Scalar.BOOLEAN
                ? BooleanNode.valueOf(Boolean.parseBoolean(value))
                : TextNode.valueOf(value);
    }

    static ArrayNode allowedValues(Column column) {
        return array(column.constraints().allowedValues().stream()
                .map(value -> value(column, value))
                .distinct()
                .toList());
    }

    static String json(JsonNode tree) {
        DefaultPrettyPrinter layout = new DefaultPrettyPrinter(
                        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                .withObjectIndenter(new DefaultIndenter("  ", "\n"));
        try {
            return Json.MAPPER
                            .writer(layout)
                            .with(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
                            .writeValueAsString(tree)
                    + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String yaml(JsonNode tree) {
        DumperOptions layout = new DumperOptions();
        layout.setIndicatorIndent(2);
        layout.setIndentWithIndicator(true);
        layout.setSplitLines(false);
        StringWriter out = new StringWriter();
        new Yaml(layout).serialize(yamlNode(tree), out);
        return out.toString();
    }

    private static Node yamlNode(JsonNode tree) {
        if (tree.isObject()) {
            List<NodeTuple> entries = tree.propertyStream()
                    .map(entry -> new NodeTuple(yamlText(entry.getKey()), yamlNode(entry.getValue())))
                    .toList();
            return new MappingNode(Tag.MAP, entries, FlowStyle.BLOCK);
        }
        if (tree.isArray()) {
            FlowStyle style = tree.valueStream().allMatch(JsonNode::isValueNode) ? FlowStyle.FLOW : FlowStyle.BLOCK;
            return new SequenceNode(
                    Tag.SEQ, tree.valueStream().map(Trees::yamlNode).toList(), style);
        }
        if (tree.isNumber()) {
            String digits = tree.decimalValue().toPlainString();
            return new ScalarNode(digits.contains(".") ? Tag.FLOAT : Tag.INT, digits, null, null, ScalarStyle.PLAIN);
        }
        return tree.isTextual()
                ? yamlText(tree.asText())
                : new ScalarNode(tree.isNull() ? Tag.NULL : Tag.BOOL, tree.asText(), null, null, ScalarStyle.PLAIN);
    }

    private static Node yamlText(String text) {
        ScalarStyle style = NOT_PLAIN.matcher(text).matches() ? ScalarStyle.SINGLE_QUOTED : ScalarStyle.PLAIN;
        if (NEEDS_ESCAPES.matcher(text).find()) {
            style = ScalarStyle.DOUBLE_QUOTED;
        } else if (text.contains("\n")) {
            style = text.equals(text.strip()) ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED;
        }
        return new ScalarNode(Tag.STR, text, null, null, style);
    }
}
