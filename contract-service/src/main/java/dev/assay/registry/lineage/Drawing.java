package dev.assay.registry.lineage;

import dev.assay.api.lineage.DatasetFeed;
import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.lineage.LineageGraph.Edge;
import dev.assay.api.lineage.LineageGraph.Kind;
import dev.assay.api.lineage.LineageGraph.Node;
import dev.assay.api.lineage.Role;
import dev.assay.api.registry.Consumer;
import dev.assay.core.ColumnNames;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects one graph's nodes and edges, each once. */
final class Drawing {
    private final TableGraph graph;
    private final Arrivals arrivals;
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final Map<Link, Set<Role>> links = new LinkedHashMap<>();

    private record Link(String from, String to) {}

    Drawing(TableGraph graph, Arrivals arrivals) {
        this.graph = graph;
        this.arrivals = arrivals;
    }

    String table(TableName table) {
        boolean view =
                graph.registry().model(table).filter(graph.registry()::isView).isPresent();
        String name = table + (view ? " (view)" : "") + (graph.isFed(table) ? "" : " (retired)");
        return add(new Node(table.toString(), Kind.TABLE, name, table, null, doubtAboutFeeds(table)));
    }

    /** @param doubt of the SQL that makes it */
    String place(Place place, @Nullable String doubt) {
        TableName table = place.table();
        String id = place.toString();
        String why = table.layer() == Layer.BRONZE ? doubtAboutCell(place) : doubt;
        return add(
                place.isRows()
                        ? new Node(id, Kind.ROWS, "rows of " + table, table, null, why)
                        : new Node(id, Kind.COLUMN, id, table, place.dotted(), why));
    }

    void link(String from, String to, @Nullable Role role) {
        Set<Role> roles = links.computeIfAbsent(new Link(from, to), link -> EnumSet.noneOf(Role.class));
        if (role != null) {
            roles.add(role);
        }
    }

    /** For whatever is drawn of bronze, and has arrived. */
    void addSources() {
        for (Node node : List.copyOf(nodes.values())) {
            TableName table = node.table();
            if (table != null && table.layer() == Layer.BRONZE && node.doubt() == null) {
                for (DatasetFeed feed : arrivals.feedsOf(table.name()).orElse(List.of())) {
                    link(add(new Node(feed.id(), Kind.SOURCE, nameOf(feed), null, null, null)), node.id(), null);
                }
            }
        }
    }

    /** For whatever is drawn so far. A consumer names tables, so it is taken to read every column of them. */
    void addConsumers() {
        List<Node> drawn = List.copyOf(nodes.values());
        for (Consumer consumer : graph.registry().consumers()) {
            String name = consumer.name();
            Node reader = new Node("consumer:" + name, Kind.CONSUMER, "consumer " + name, null, null, null);
            Set<TableName> reads = new HashSet<>(graph.names().resolve(consumer.reads()));
            drawn.stream()
                    .filter(node -> reads.contains(node.table()))
                    .forEach(node -> link(node.id(), add(reader), null));
        }
    }

    LineageGraph finish(@Nullable String root) {
        return new LineageGraph(
                root,
                List.copyOf(nodes.values()),
                links.entrySet().stream()
                        .map(link -> new Edge(link.getKey().from, link.getKey().to, List.copyOf(link.getValue())))
                        .toList());
    }

    /** With where it reads, unless it has been removed since. */
    private String nameOf(DatasetFeed feed) {
        return Optional.ofNullable(feed.source())
                .flatMap(graph.registry()::source)
                .map(source -> "source " + source.name() + ", " + source.place().label())
                .orElse(feed.wording());
    }

    private String add(Node node) {
        nodes.putIfAbsent(node.id(), node);
        return node.id();
    }

    private @Nullable String doubtAboutCell(Place cell) {
        if (!cell.isRows() && !ColumnNames.isReserved(cell.dotted())) {
            Optional<List<String>> cells = arrivals.cellsOf(cell.table().name());
            if (cells.isEmpty()) {
                return "This is a name from the contract. ingest-service, which knows what bronze has, is out of reach.";
            }
            if (!cells.get().contains(cell.dotted())) {
                return "No batch has had this column yet.";
            }
        }
        return doubtAboutFeeds(cell.table());
    }

    private @Nullable String doubtAboutFeeds(TableName table) {
        return table.layer() == Layer.BRONZE && arrivals.feedsOf(table.name()).isEmpty()
                ? "ingest-service, which knows its sources, is out of reach."
                : null;
    }
}
