package dev.assay.cli.lineage;

import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.lineage.LineageGraph.Direction;
import dev.assay.api.lineage.LineageGraph.Edge;
import dev.assay.api.lineage.LineageGraph.Kind;
import dev.assay.api.lineage.LineageGraph.Node;
import dev.assay.api.lineage.Role;
import dev.assay.core.Layer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A graph as an indented tree, in which each branch is spelt out once. */
final class LineageTree {
    private final Map<String, Node> nodes = new HashMap<>();
    private final Map<String, List<Edge>> edges;
    private final Function<Edge, String> farEnd;
    private final Set<String> shown = new HashSet<>();
    private final Set<String> promised = new HashSet<>();
    private final List<String> lines = new ArrayList<>();

    private LineageTree(LineageGraph graph, boolean upstream) {
        graph.nodes().forEach(node -> nodes.put(node.id(), node));
        this.edges = graph.edges().stream().collect(Collectors.groupingBy(upstream ? Edge::to : Edge::from));
        this.farEnd = upstream ? Edge::from : Edge::to;
    }

    static List<String> of(LineageGraph graph, Direction direction) {
        if (graph.nodes().isEmpty()) {
            return List.of("No tables yet. `assay init DIR` makes a project, and `assay apply DIR` its tables.");
        }
        if (direction == Direction.BOTH) {
            return Stream.of(
                            List.of("upstream"),
                            of(graph, Direction.UPSTREAM),
                            List.of("", "downstream"),
                            of(graph, Direction.DOWNSTREAM))
                    .flatMap(List::stream)
                    .toList();
        }
        LineageTree tree = new LineageTree(graph, direction == Direction.UPSTREAM);
        Set<String> fed = graph.edges().stream().map(Edge::to).collect(Collectors.toSet());
        graph.nodes().stream()
                .filter(node -> graph.root() == null
                        ? !fed.contains(node.id())
                        : node.id().equals(graph.root()))
                .forEach(root -> tree.add(root, List.of(), "", ""));
        return tree.lines;
    }

    private void add(Node node, List<Role> roles, String branch, String indent) {
        boolean first = shown.add(node.id());
        List<Edge> onward = edges.getOrDefault(node.id(), List.of());
        List<Edge> told = first ? worthTelling(onward) : List.of();
        lines.add(branch
                + node.name().replace("\n", "\\n")
                + (roles.isEmpty() ? "" : "  " + Mermaid.wording(roles))
                + (told.isEmpty() && !onward.isEmpty() ? "  (see above)" : ""));
        if (first && node.doubt() != null) {
            lines.add(indent + (told.isEmpty() ? "" : "│ ") + "? "
                    + node.doubt().lines().findFirst().orElse(""));
        }
        for (int i = 0; i < told.size(); i++) {
            boolean last = i == told.size() - 1;
            add(
                    end(told.get(i)),
                    told.get(i).roles(),
                    indent + (last ? "└─ " : "├─ "),
                    indent + (last ? "   " : "│  "));
        }
    }

    /** A table's rows bear on each of its columns: that is said once, and of bronze only if nothing else leads there. */
    private List<Edge> worthTelling(List<Edge> onward) {
        List<Edge> told = new ArrayList<>();
        for (Edge edge : onward) {
            Node end = end(edge);
            boolean rowsAlone = edge.roles().isEmpty() && end.kind() == Kind.ROWS;
            boolean bronze = end.table() != null && end.table().layer() == Layer.BRONZE;
            if (!rowsAlone || (!(bronze && onward.size() > 1) && promised.add(end.id()))) {
                told.add(edge);
            }
        }
        return told;
    }

    private Node end(Edge edge) {
        return Objects.requireNonNull(nodes.get(farEnd.apply(edge)));
    }
}
