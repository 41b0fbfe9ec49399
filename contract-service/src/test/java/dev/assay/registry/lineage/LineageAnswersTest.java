package dev.assay.registry.lineage;

import static dev.assay.registry.lineage.AppliedProject.told;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.Feed;
import dev.assay.api.lineage.DatasetOrigins;
import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.lineage.LineageGraph.Direction;
import dev.assay.api.registry.Plan;
import dev.assay.api.sources.Place.Folder;
import dev.assay.api.sources.Source;
import dev.assay.core.TableName;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LineageAnswersTest {
    private static final String CONTRACT = """
            apiVersion: v3.1.0
            kind: DataContract
            id: shop
            version: 1.0.0
            status: active
            schema:
              - name: o
                customProperties:
                  - {property: history, value: true}
                  - {property: sequenceBy, value: seq}
                  - {property: deleteWhen, value: "op = 'd'"}
                properties:
                  - {name: id, logicalType: integer, primaryKey: true}
                  - {name: seq, logicalType: integer}
                  - {name: op, logicalType: string}
                  - {name: state, logicalType: string, logicalTypeOptions: {enum: [new, paid]}}
                  - {name: amount, logicalType: integer, customProperties: [{property: sourceName, value: Gross Total}]}
                  - name: addr
                    logicalType: object
                    properties: [{name: zip, logicalType: string}, {name: city, logicalType: string}]
            """;

    private AppliedProject project;

    @BeforeEach
    void apply(@TempDir Path scratch) {
        project = new AppliedProject(scratch);
        project.cells.put("o", List.of("id", "seq", "op", "state", "gross-total", "extra"));
        project.apply(Map.of(
                "contracts/o.yaml", CONTRACT,
                "gold/paid.sql", "SELECT id, amount, addr AS place FROM silver.o WHERE state = 'paid'",
                "gold/past.sql", "SELECT _valid_from AS since, state AS was FROM silver.o_history\nWHERE was <> 'new'",
                "platinum/zips.sql", "SELECT place.zip, sum(amount) AS total, count(*) AS n FROM gold.paid GROUP BY 1",
                "assay.yaml", "consumers: [{name: ml, reads: [platinum.zips]}]"));
    }

    @Test
    void aColumnLeadsBackToTheNameUnderWhichItArrived() {
        assertThat(edges("platinum.zips.TOTAL", Direction.UPSTREAM, true))
                .containsExactly(
                        "gold.paid.amount > platinum.zips.total [AGGREGATED]",
                        "silver.o_v1.amount > gold.paid.amount [COPIED]",
                        "bronze.o.gross-total > silver.o_v1.amount [TRANSFORMED]",
                        "source:o:upload > bronze.o.gross-total []");
        assertThat(edges("platinum.zips.total", Direction.UPSTREAM, false))
                .contains(
                        "gold.paid.place.zip > platinum.zips [GROUP]",
                        "silver.o_v1.addr.zip > gold.paid.place.zip [COPIED]",
                        "silver.o_v1.state > gold.paid [FILTER]",
                        "bronze.o.op > silver.o_v1 [FILTER]",
                        "bronze.o.id > silver.o_v1 [GROUP]",
                        "bronze.o.seq > silver.o_v1 [SORT]");
        assertThat(edges("platinum.zips.n", Direction.UPSTREAM, true)).endsWith("source:o:upload > bronze.o []");
    }

    @Test
    void aColumnLeadsOnToItsConsumersAndAFieldStaysApartFromItsNeighbour() {
        assertThat(edges("bronze.o.gross-total", Direction.DOWNSTREAM, true))
                .contains(
                        "bronze.o.gross-total > quarantine.o_v1.amount [COPIED]",
                        "silver.o_v1.amount > silver.o_history_v1.amount [COPIED]",
                        "gold.paid.amount > platinum.zips.total [AGGREGATED]",
                        "platinum.zips.total > consumer:ml []");
        assertThat(edges("silver.o.addr.city", Direction.DOWNSTREAM, false))
                .containsExactlyInAnyOrder(
                        "silver.o_v1.addr.city > silver.o_history_v1.addr.city [COPIED]",
                        "silver.o_v1.addr.city > gold.paid.place.city [COPIED]");
        assertThat(edges("silver.o.state", Direction.DOWNSTREAM, false))
                .contains("gold.paid > platinum.zips []", "platinum.zips > consumer:ml []");
        assertThat(edges("bronze.o.extra", Direction.DOWNSTREAM, false)).isEmpty();
    }

    @Test
    void theSilverColumnsBehindAColumnAreToldApartByWhatTheyDo() {
        DatasetOrigins total = project.answers().originsOf("platinum.zips.total");
        assertThat(told(total.direct())).containsExactly("silver.o_v1.amount aggregated");
        assertThat(told(total.indirect())).containsExactly("silver.o_v1.state filter", "silver.o_v1.addr.zip group");
        assertThat(told(project.answers().originsOf("gold.past.since").direct()))
                .containsExactly("silver.o_v1.seq copied");
    }

    @Test
    void theTablesAreOneGraphFromSourcesToConsumers() {
        assertThat(lines(project.answers().everyTable()))
                .containsExactlyInAnyOrder(
                        "source:o:upload > bronze.o []",
                        "bronze.o > silver.o_v1 []",
                        "bronze.o > quarantine.o_v1 []",
                        "silver.o_v1 > silver.o_history_v1 []",
                        "silver.o_v1 > gold.paid []",
                        "silver.o_history_v1 > gold.past []",
                        "gold.paid > platinum.zips []",
                        "platinum.zips > consumer:ml []");
        assertThat(edges("gold.paid", Direction.BOTH, false)).hasSize(5);
    }

    @Test
    void aSourceSaysWhereItReads() {
        project.add(
                new Source("drop", "o", null, null, null, new Folder("/srv/drop", null, Duration.ZERO)),
                Feed.Kind.FOLDER);
        assertThat(project.answers()
                        .around("gold.paid.id", Direction.UPSTREAM, true)
                        .nodes())
                .map(LineageGraph.Node::name)
                .endsWith("files loaded into o", "source drop, folder /srv/drop");
    }

    @Test
    void whatCannotBeToldIsSaid() {
        project.apply(Map.of("gold/odd.sql", "SELECT min AS low FROM (SUMMARIZE gold.paid)"));
        assertThat(doubts("gold.odd.low"))
                .contains(
                        "gold.odd.low: Lineage cannot follow DESCRIBE or SUMMARIZE.",
                        "bronze.o.addr: No batch has had this column yet.");
        assertThat(told(project.answers().originsOf("gold.odd.low").direct()))
                .containsExactly("silver.o_v1.addr unknown", "silver.o_v1.amount unknown", "silver.o_v1.id unknown");

        project.reachable = false;
        assertThat(doubts("silver.o.amount")).hasSize(2).allMatch(doubt -> doubt.contains("out of reach"));
        assertThatThrownBy(() -> doubts("gold.paid.amuont")).hasMessageContaining("Did you mean amount?");
    }

    @Test
    void aPlanNamesOnlyTheModelsThatUseTheVeryFieldOrValue() {
        project.apply(Map.of(
                "gold/city.sql", "SELECT addr.city, 'new' AS state FROM silver.o",
                "gold/zip.sql", "SELECT addr.zip FROM silver.o"));
        String next = CONTRACT.replace("1.0.0", "2.0.0")
                .replace("{name: zip, logicalType: string}, ", "")
                .replace("[new, paid]", "[paid]");
        Map<String, Plan.Impact> impacts =
                project.apply(Map.of("contracts/o.yaml", next)).contracts().get(0).changes().stream()
                        .collect(Collectors.toMap(Plan.Impact::column, impact -> impact));
        assertThat(impacts.get("addr.zip").models())
                .map(TableName::toString)
                .containsExactly("gold.paid", "gold.zip", "platinum.zips");
        assertThat(impacts.get("state").models())
                .map(TableName::toString)
                .containsExactly("gold.paid", "gold.past", "platinum.zips");
        assertThat(impacts.get("state").literals())
                .containsExactly(new Plan.Literal(TableName.parse("gold.past"), "gold/past.sql", 2, "new"));
    }

    private List<String> edges(String target, Direction direction, boolean direct) {
        return lines(project.answers().around(target, direction, direct));
    }

    private List<String> doubts(String target) {
        return project.answers().around(target, Direction.UPSTREAM, true).nodes().stream()
                .filter(node -> node.doubt() != null)
                .map(node -> node.id() + ": " + node.doubt())
                .toList();
    }

    private static List<String> lines(LineageGraph graph) {
        return graph.edges().stream()
                .map(edge -> edge.from() + " > " + edge.to() + " " + edge.roles())
                .toList();
    }
}
