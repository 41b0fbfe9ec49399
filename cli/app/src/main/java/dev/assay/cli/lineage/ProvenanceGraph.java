package dev.assay.cli.lineage;

import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.lineage.LineageGraph.Edge;
import dev.assay.api.lineage.LineageGraph.Kind;
import dev.assay.api.lineage.LineageGraph.Node;
import dev.assay.api.lineage.Provenance;
import dev.assay.api.lineage.Provenance.Version;
import dev.assay.api.query.PublishedVersion;
import dev.assay.cli.shell.Terminal;
import dev.assay.core.TableName;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A version and those that it was made from, as a graph to print. */
final class ProvenanceGraph {
    private ProvenanceGraph() {}

    static LineageGraph of(Provenance provenance) {
        List<Version> versions = Stream.concat(Stream.of(provenance.version()), provenance.upstream().stream())
                .toList();
        List<Node> nodes = versions.stream().map(ProvenanceGraph::node).toList();
        List<Edge> edges = versions.stream()
                .flatMap(version -> version.inputs().stream()
                        .map(input -> new Edge(
                                id(input.table(), input.snapshotId()),
                                id(version.table(), version.snapshotId()),
                                List.of())))
                .toList();
        return new LineageGraph(nodes.get(0).id(), nodes, edges);
    }

    private static Node node(Version version) {
        PublishedVersion published = version.published();
        List<String> facts = new ArrayList<>();
        if (published != null) {
            facts.add("version " + published.version() + " of "
                    + published.publishedAt().truncatedTo(ChronoUnit.SECONDS));
            facts.add(Terminal.count(published.rows(), "row"));
            if (published.rollback() != null) {
                facts.add("a rollback to " + published.rollback().to());
            }
        }
        facts.add("snapshot " + version.snapshotId());
        if (version.contractVersion() != null) {
            facts.add("contract " + version.contractVersion());
        }
        if (version.batches() != null) {
            facts.add(version.batches().wording());
        }
        return new Node(
                id(version.table(), version.snapshotId()),
                Kind.TABLE,
                version.table() + "  " + String.join(", ", facts),
                version.table(),
                null,
                published == null
                        ? "That snapshot is no longer there, so what it was made from cannot be told."
                        : null);
    }

    private static String id(TableName table, String snapshotId) {
        return table + "@" + snapshotId;
    }
}
