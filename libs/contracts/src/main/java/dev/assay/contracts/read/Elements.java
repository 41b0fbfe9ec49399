package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Walks an ODCS document's elements: the contract, its datasets, and their properties to any depth. */
final class Elements {
    /** Those that lead from one element to another. */
    static final Set<String> KEYS = Set.of("schema", "properties", "items", "map", "key", "value");

    private Elements() {}

    static Section rewrite(Section element, UnaryOperator<Section> change) {
        Map<String, Node.Entry> entries = new LinkedHashMap<>(element.mapping().entries());
        entries.replaceAll((key, entry) ->
                KEYS.contains(key) ? new Node.Entry(rewrite(entry.value(), element, change), entry.line()) : entry);
        return change.apply(element.with(entries));
    }

    private static Node rewrite(Node node, Section parent, UnaryOperator<Section> change) {
        if (node instanceof Node.Sequence list) {
            return new Node.Sequence(
                    list.items().stream()
                            .map(item -> rewrite(item, parent, change))
                            .toList(),
                    list.line());
        }
        return node instanceof Node.Mapping mapping
                ? rewrite(new Section(mapping, parent.findings()), change).mapping()
                : node;
    }
}
