package dev.assay.contracts.document;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** A part of a YAML or JSON document, with the line that it starts on. */
public sealed interface Node {
    int line();

    default boolean isNull() {
        return false;
    }

    /**
     * @param text as written: {@code NO}, {@code 010} and {@code 1.10} are not converted
     * @param plain whether it stood without quotes
     * @param template the text before its variables were filled in
     */
    record Scalar(String text, boolean plain, int line, String template) implements Node {
        private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

        public Scalar(String text, boolean plain, int line) {
            this(text, plain, line, text);
        }

        @Override
        public boolean isNull() {
            return plain && NULLS.contains(text);
        }
    }

    record Sequence(List<Node> items, int line) implements Node {}

    /** @param entries in the order of the file */
    record Mapping(Map<String, Entry> entries, int line) implements Node {}

    /** @param line of the key */
    record Entry(Node value, int line) {}
}
