package dev.assay.stored;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.core.Json;
import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** How one type is spelt in stored JSON. A reader checks what it is given, and guesses nothing. */
public record Codec<T>(Function<T, JsonNode> writer, Function<JsonNode, T> reader) {
    public static final Codec<String> TEXT =
            scalar("text", TextNode::valueOf, JsonNode::isTextual, JsonNode::textValue);
    public static final Codec<Boolean> BOOLEAN =
            scalar("a boolean", BooleanNode::valueOf, JsonNode::isBoolean, JsonNode::booleanValue);
    public static final Codec<Integer> INT =
            scalar("an integer", IntNode::valueOf, JsonNode::isInt, JsonNode::intValue);
    public static final Codec<Long> LONG =
            scalar("an integer", LongNode::valueOf, node -> node.isInt() || node.isLong(), JsonNode::longValue);
    public static final Codec<BigDecimal> DECIMAL =
            scalar("a number", DecimalNode::valueOf, JsonNode::isNumber, JsonNode::decimalValue);
    /** NaN and the infinities are text. */
    public static final Codec<Double> DOUBLE = new Codec<>(DoubleNode::valueOf, node -> Double.valueOf(node.asText()));

    public static final Codec<Instant> INSTANT = TEXT.as(Instant::parse, Instant::toString);
    public static final Codec<Duration> DURATION = TEXT.as(Duration::parse, Duration::toString);
    public static final Codec<TableName> TABLE = TEXT.as(TableName::parse, TableName::toString);

    private static <T> Codec<T> scalar(
            String kind, Function<T, JsonNode> writer, Predicate<JsonNode> fits, Function<JsonNode, T> reader) {
        return new Codec<>(writer, node -> reader.apply(checked(node, fits, kind)));
    }

    private static JsonNode checked(JsonNode node, Predicate<JsonNode> fits, String kind) {
        if (!fits.test(node)) {
            throw new Malformed("is not " + kind);
        }
        return node;
    }

    public static <E extends Enum<E> & Labelled> Codec<E> label(Class<E> type) {
        return TEXT.as(
                text -> Labelled.find(type, text).orElseThrow(() -> new Malformed("has an unknown value")),
                Labelled::label);
    }

    /** @param layout builds the value from its fields, which are written in the order in which it asks for them */
    public static <T> Codec<T> object(Function<Fields<T>, T> layout) {
        return new Codec<>(
                value -> {
                    ObjectNode node = Json.MAPPER.createObjectNode();
                    T unused = layout.apply(new Fields<>(node, value));
                    return node;
                },
                node -> layout.apply(new Fields<>((ObjectNode) checked(node, JsonNode::isObject, "an object"), null)));
    }

    public <U> Codec<U> as(Function<T, U> from, Function<U, T> to) {
        return new Codec<>(to.andThen(writer), reader.andThen(from));
    }

    public Codec<List<T>> list() {
        return new Codec<>(
                items -> Json.MAPPER
                        .createArrayNode()
                        .addAll(items.stream().map(writer).toList()),
                node -> checked(node, JsonNode::isArray, "a list")
                        .valueStream()
                        .map(reader)
                        .toList());
    }

    public Codec<Map<String, T>> map() {
        return new Codec<>(
                entries -> {
                    ObjectNode node = Json.MAPPER.createObjectNode();
                    entries.forEach((key, value) -> node.set(key, writer.apply(value)));
                    return node;
                },
                node -> {
                    Map<String, T> entries = new LinkedHashMap<>();
                    checked(node, JsonNode::isObject, "an object")
                            .forEachEntry((key, value) -> entries.put(key, reader.apply(value)));
                    return Collections.unmodifiableMap(entries);
                });
    }
}
