package dev.assay.contracts.document;

import dev.assay.contracts.model.Literals;
import dev.assay.core.Labelled;
import dev.assay.core.Suggestions;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A mapping, read key by key. A value of the wrong shape is reported and then treated as absent, so reading goes on. */
public record Section(Node.Mapping mapping, Findings findings) {
    public Set<String> keys() {
        return mapping.entries().keySet();
    }

    public int line() {
        return mapping.line();
    }

    /** The key's line, or this section's if the key is absent. */
    public int line(String key) {
        Node.Entry entry = mapping.entries().get(key);
        return entry == null ? line() : entry.line();
    }

    public void error(String key, String message) {
        findings.error(line(key), message);
    }

    public void warn(String key, String message) {
        findings.warn(line(key), message);
    }

    public boolean has(String key) {
        return node(key).isPresent();
    }

    /** Whether the key is there with nothing after it. */
    public boolean isBlank(String key) {
        return written(key).orElse(null) instanceof Node.Scalar value
                && value.plain()
                && value.text().isEmpty();
    }

    /** Empty if it is absent or null. */
    public Optional<Node> node(String key) {
        return written(key).filter(node -> !node.isNull());
    }

    /** Also gives a null, for the places where {@code NULL} is likelier to be meant as text. */
    public Optional<Node> written(String key) {
        return Optional.ofNullable(mapping.entries().get(key)).map(Node.Entry::value);
    }

    public Optional<String> text(String key) {
        return node(key).flatMap(node -> scalar(key, node)).map(Node.Scalar::text);
    }

    /** Without the space around it; empty if that leaves nothing. */
    public Optional<String> trimmed(String key) {
        return text(key).map(String::strip).filter(text -> !text.isEmpty());
    }

    public Optional<String> required(String key, String example) {
        Optional<String> text = trimmed(key);
        if (text.isEmpty()
                && node(key).filter(node -> !(node instanceof Node.Scalar)).isEmpty()) {
            error(key, key + " is missing. Add it, as in `" + key + ": " + example + "`.");
        }
        return text;
    }

    /** @param expected what the value must be, for the message when the parser refuses it */
    public <T> Optional<T> parsed(String key, String expected, Function<String, Optional<T>> parser) {
        return text(key).flatMap(text -> {
            Optional<T> value = parser.apply(text);
            if (value.isEmpty()) {
                error(key, key + " must be " + expected + ", not \"" + text + "\".");
            }
            return value;
        });
    }

    public Optional<Boolean> flag(String key) {
        return parsed(key, "true or false", text -> switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> Optional.of(true);
            case "false", "no", "off" -> Optional.of(false);
            default -> Optional.empty();
        });
    }

    public boolean isOn(String key) {
        return flag(key).orElse(false);
    }

    public Optional<Integer> whole(String key, int least) {
        return parsed(
                key,
                "a whole number from " + least,
                text -> Literals.number(text)
                        .filter(number ->
                                number.scale() == 0 && number.toBigInteger().bitLength() < Integer.SIZE)
                        .map(BigDecimal::intValue)
                        .filter(number -> number >= least));
    }

    /** One of the words, in any letter case. */
    public Optional<String> word(String key, List<String> words) {
        return text(key).flatMap(text -> {
            Optional<String> word =
                    words.stream().filter(text.strip()::equalsIgnoreCase).findFirst();
            if (word.isEmpty()) {
                error(
                        key,
                        key + " must be one of " + String.join(", ", words) + ", not \"" + text + "\"."
                                + Suggestions.didYouMean(text, words));
            }
            return word;
        });
    }

    public <E extends Enum<E> & Labelled> E choice(String key, E otherwise) {
        Class<E> type = otherwise.getDeclaringClass();
        return word(
                        key,
                        Arrays.stream(type.getEnumConstants())
                                .map(constant -> constant.label())
                                .toList())
                .flatMap(word -> Labelled.find(type, word))
                .orElse(otherwise);
    }

    /** A lone value counts as a list of one. */
    public List<Node> items(String key) {
        return node(key)
                .map(node -> node instanceof Node.Sequence list ? list.items() : List.of(node))
                .orElse(List.of());
    }

    public List<Node.Scalar> scalars(String key) {
        return items(key).stream().flatMap(item -> scalar(key, item).stream()).toList();
    }

    public List<String> texts(String key) {
        return scalars(key).stream().map(Node.Scalar::text).distinct().toList();
    }

    /** Has no keys if it is absent. */
    public Section section(String key) {
        return node(key)
                .flatMap(node -> sectionOf(key, node))
                .orElseGet(() -> new Section(new Node.Mapping(Map.of(), line(key)), findings));
    }

    public List<Section> sections(String key) {
        return items(key).stream()
                .flatMap(item -> sectionOf("Each entry of " + key, item).stream())
                .toList();
    }

    /** Another section of the same file. */
    public Section with(Map<String, Node.Entry> entries) {
        return new Section(new Node.Mapping(entries, line()), findings);
    }

    /** The same with another value under one key. */
    public Section with(String key, Node value) {
        Map<String, Node.Entry> entries = new LinkedHashMap<>(mapping.entries());
        entries.put(key, new Node.Entry(value, line(key)));
        return with(entries);
    }

    /** The same with each of a key's {@link #items} changed. */
    public Section withEach(String key, UnaryOperator<Node> change) {
        return node(key)
                .map(node -> with(
                        key,
                        node instanceof Node.Sequence list
                                ? new Node.Sequence(
                                        list.items().stream().map(change).toList(), list.line())
                                : change.apply(node)))
                .orElse(this);
    }

    private Optional<Section> sectionOf(String what, Node node) {
        if (node instanceof Node.Mapping inner) {
            return Optional.of(new Section(inner, findings));
        }
        findings.error(node.line(), what + " must hold `key: value` pairs, not " + shape(node) + ".");
        return Optional.empty();
    }

    private Optional<Node.Scalar> scalar(String key, @Nullable Node node) {
        if (node instanceof Node.Scalar scalar) {
            return Optional.of(scalar);
        }
        error(key, key + " takes a plain value, not " + shape(node) + ". If it is text, put it in quotes.");
        return Optional.empty();
    }

    private static String shape(@Nullable Node node) {
        if (node instanceof Node.Scalar scalar) {
            return "\"" + scalar.text() + "\"";
        }
        return node instanceof Node.Sequence ? "a list" : "`key: value` pairs";
    }
}
