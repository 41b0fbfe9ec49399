package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A mapping in ODCS's words, built from one in DCS's. Every value keeps the line that it was written on. */
final class Rewrite {
    private final Section source;
    private final Map<String, Node.Entry> entries = new LinkedHashMap<>();

    Rewrite(Section source) {
        this.source = source;
    }

    Rewrite keep(String... keys) {
        for (String key : keys) {
            rename(key, key);
        }
        return this;
    }

    Rewrite rename(String from, String to) {
        return take(source, from, to);
    }

    Rewrite take(Section other, String from, String to) {
        other.written(from).ifPresent(value -> entries.put(to, new Node.Entry(value, other.line(from))));
        return this;
    }

    Rewrite text(String key, String text, int line) {
        return put(key, new Node.Scalar(text, false, line));
    }

    Rewrite list(String key, List<? extends Node> items) {
        return items.isEmpty()
                ? this
                : put(key, new Node.Sequence(List.copyOf(items), items.get(0).line()));
    }

    Rewrite put(String key, Node value) {
        entries.put(key, new Node.Entry(value, value.line()));
        return this;
    }

    Node.Mapping node() {
        return new Node.Mapping(entries, source.line());
    }
}
