package dev.assay.cli.lineage;

import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.lineage.LineageGraph.Edge;
import dev.assay.api.lineage.LineageGraph.Kind;
import dev.assay.api.lineage.LineageGraph.Node;
import dev.assay.api.lineage.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A graph as a Mermaid flowchart. An edge that carries no value is dotted. */
final class Mermaid {
    private Mermaid() {}

    static List<String> of(LineageGraph graph) {
        List<String> lines = new ArrayList<>(List.of("flowchart LR"));
        Map<String, String> ids = new HashMap<>();
        for (Node node : graph.nodes()) {
            String id = "n" + ids.size();
            ids.put(node.id(), id);
            String label = quoted(node.name() + (node.doubt() == null ? "" : " ? " + node.doubt()));
            boolean outside = node.kind() == Kind.SOURCE || node.kind() == Kind.CONSUMER;
            lines.add("  " + id + (outside ? "([" + label + "])" : "[" + label + "]"));
        }
        for (Edge edge : graph.edges()) {
            String arrow = edge.roles().isEmpty()
                    ? "-->"
                    : (edge.roles().stream().anyMatch(Role::carriesValue) ? "-->|" : "-.->|")
                            + quoted(wording(edge.roles())) + "|";
            lines.add("  " + ids.get(edge.from()) + " " + arrow + " " + ids.get(edge.to()));
        }
        return lines;
    }

    static String wording(List<Role> roles) {
        return roles.stream().map(Role::label).collect(Collectors.joining(", "));
    }

    /** Mermaid reads HTML and Markdown in a label, so all but plain characters go as its entity codes. */
    private static String quoted(String text) {
        return text.codePoints()
                .mapToObj(c -> Character.isLetterOrDigit(c) || " ._,-?()".indexOf(c) >= 0
                        ? Character.toString(c)
                        : "#" + c + ";")
                .collect(Collectors.joining("", "\"", "\""));
    }
}
