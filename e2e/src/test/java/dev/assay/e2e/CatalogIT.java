package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Json;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other engines attach to the Iceberg REST catalog with a URL and a token. */
@OnSharedStack
class CatalogIT {
    private static final Namespace SILVER = Namespace.of("silver");
    private static final TableIdentifier BERTHS = TableIdentifier.of(SILVER, "berths");
    private static final String REJECTED_CELL = "only-in-quarantine";

    private static String url;
    private static String analyst;

    @BeforeAll
    static void loadTwoMajors() {
        url = stack.url("query-service") + "/iceberg";
        analyst = stack.token("analyst", "--layers", "silver,gold");
        stack.write("berths/silver/berths_long.sql", "SELECT id FROM silver.berths WHERE metres > 20");
        stack.write("berths/silver/berths_long.yaml", """
                dataContractSpecification: 1.1.0
                id: berths-long
                info: {title: long berths, version: 1.0.0}
                models: {berths_long: {config: {materialized: view}}}
                """);

        Path project = stack.folder.resolve("berths");
        writeContract("1.0.0", "");
        stack.assay("apply", project).exits(0);
        stack.load("berths", "id,metres\n1,10\n2,20\n3," + REJECTED_CELL + "\n").exits(0);
        stack.load("berths", "id,metres\n2,25\n4,\n").exits(0).says("1 updated");
        writeContract("2.0.0", ", required: true");
        stack.assay("apply", project).exits(0);
    }

    private static void writeContract(String version, String moreOfMetres) {
        stack.write(
                "berths/contracts/berths.yaml",
                Stack.contract(
                                "berths",
                                version,
                                "status: active",
                                "name: id, logicalType: integer, primaryKey: true",
                                "name: metres, logicalType: integer" + moreOfMetres)
                        + "    customProperties: [{property: maxRejectedPercent, value: 50}, {property: sequenceBy, value: id},"
                        + " {property: deleteWhen, value: 'metres = 0'}]\n");
    }

    private static RESTCatalog attach(String token, String... settings) {
        Map<String, String> properties =
                new HashMap<>(Map.of("uri", url, "token", token, "io-impl", InMemoryFileIO.class.getName()));
        for (int i = 0; i < settings.length; i += 2) {
            properties.put(settings[i], settings[i + 1]);
        }
        RESTCatalog catalog = new RESTCatalog();
        catalog.initialize("assay", properties);
        return catalog;
    }

    private static HttpRequest.Builder request(String path) {
        return stack.request(url + "/v1/" + path);
    }

    private static JsonNode json(HttpResponse<String> reply) {
        return Json.read(reply.body(), JsonNode.class);
    }

    @Test
    void pyIcebergReadsAnAliasAsAssayDoes() {
        Path script = Stack.ROOT.resolve("e2e/src/test/resources/read_catalog.py");
        JsonNode found = Result.of(
                        List.of(Needs.pyIceberg().toString(), script.toString(), url, "silver.berths"),
                        LakeFiles.forPyIceberg("ASSAY_TOKEN", analyst),
                        stack.folder)
                .exits(0)
                .json();
        assertThat(found.path("rows"))
                .hasSize(3)
                .containsExactlyInAnyOrderElementsOf(
                        stack.assay("query", "--json", "FROM silver.berths_v1").json());
        assertThat(found.path("first_rows").asInt()).isEqualTo(2);
        assertThat(found.path("tables"))
                .map(JsonNode::asText)
                .contains("silver.berths", "gold.daily_revenue")
                .allMatch(name -> name.matches("(silver|gold)\\..*"));
        assertThat(found.path("views")).isEmpty();
        assertThat(found.path("exists")).map(JsonNode::asBoolean).containsExactly(true, false);
        assertThat(found.path("drop").asText()).contains("does not support");
    }

    @Test
    void theJavaClientPagesThroughPublishedTablesAndNoOthers() throws IOException {
        try (RESTCatalog catalog = attach(analyst, "rest-page-size", "2", "snapshot-loading-mode", "refs")) {
            assertThat(catalog.listNamespaces()).containsExactly(Namespace.of("gold"), SILVER);
            assertThat(catalog.listNamespaces(SILVER)).isEmpty();
            assertThat(catalog.namespaceExists(SILVER)).isTrue();
            assertThat(catalog.namespaceExists(Namespace.of("copper"))).isFalse();
            assertThatThrownBy(() -> catalog.listTables(Namespace.of("copper")))
                    .isInstanceOf(NoSuchNamespaceException.class);
            assertThat(catalog.listTables(SILVER))
                    .map(TableIdentifier::name)
                    .filteredOn(name -> name.startsWith("berths"))
                    .containsExactly("berths", "berths_v1", "berths_v2");

            Table alias = catalog.loadTable(BERTHS);
            assertThat(alias.uuid())
                    .isEqualTo(catalog.loadTable(TableIdentifier.of(SILVER, "berths_v1"))
                            .uuid());
            assertThat(alias.snapshots())
                    .map(snapshot -> snapshot.summary().get("assay.batch-id"))
                    .containsExactly("1", "2");
            assertThat(catalog.loadTable(TableIdentifier.of("silver", "berths", "snapshots"))
                            .schema()
                            .findField("committed_at"))
                    .isNotNull();

            assertThat(catalog.tableExists(TableIdentifier.of(SILVER, "berths_v1_deletes")))
                    .isFalse();
            assertThat(catalog.viewExists(BERTHS)).isFalse();
            assertThatThrownBy(() -> catalog.loadView(BERTHS)).isInstanceOf(NoSuchViewException.class);
            assertThatThrownBy(() -> catalog.loadTable(TableIdentifier.of(SILVER, "berths_long")))
                    .isInstanceOf(NoSuchTableException.class)
                    .hasMessageContaining("is a view in DuckDB's SQL");
        }
    }

    @Test
    void aReleaseAsTheWarehousePinsEveryTable() throws IOException {
        Path project = stack.project("tides", "name: n, logicalType: integer");
        stack.write("tides/gold/tide_list.sql", "SELECT n FROM silver.tides");
        stack.assay("apply", project).exits(0);
        String first = stack.load("tides", "n\n1\n", "--json")
                .exits(0)
                .json()
                .path("release")
                .asText();
        TableIdentifier list = TableIdentifier.of("gold", "tide_list");
        try (RESTCatalog named = attach(analyst, "warehouse", first);
                RESTCatalog latest = attach(analyst, "warehouse", "release-latest")) {
            stack.load("tides", "n\n2\n").exits(0);
            stack.write("tides/gold/tide_list.sql", "SELECT n::VARCHAR AS text FROM silver.tides");
            stack.write("tides/gold/tide_later.sql", "FROM gold.tide_list");
            stack.assay("apply", project).exits(0);

            for (RESTCatalog pinned : List.of(named, latest)) {
                assertThat(List.of(list, TableIdentifier.of(SILVER, "tides")))
                        .map(table -> pinned.loadTable(table)
                                .currentSnapshot()
                                .summary()
                                .get("total-records"))
                        .containsExactly("1", "1");
                assertThat(pinned.loadTable(list).schema().columns().get(0).name())
                        .isEqualTo("n");
                assertThat(pinned.listTables(Namespace.of("gold")))
                        .contains(list)
                        .doesNotContain(TableIdentifier.of("gold", "tide_later"));
            }
        }
        JsonNode found = Result.of(
                        List.of(
                                Needs.pyIceberg().toString(),
                                Stack.ROOT
                                        .resolve("e2e/src/test/resources/read_catalog.py")
                                        .toString(),
                                url,
                                "gold.tide_list",
                                first),
                        LakeFiles.forPyIceberg("ASSAY_TOKEN", analyst),
                        stack.folder)
                .exits(0)
                .json();
        assertThat(found.path("rows").toString()).isEqualTo("[{\"n\":1}]");
        assertThat(Stack.send(request("config?warehouse=release-999999")).statusCode())
                .isEqualTo(404);
        assertThat(Stack.send(request("config?warehouse=anything")).statusCode())
                .isEqualTo(200);
    }

    @Test
    void aRoleFindsOnlyWhatItMayRead() throws IOException {
        try (RESTCatalog catalog = attach(stack.token("analyst"))) {
            assertThat(catalog.listNamespaces()).map(String::valueOf).containsExactly("gold", "platinum");
            assertThatThrownBy(() -> catalog.loadTable(BERTHS))
                    .isInstanceOf(ForbiddenException.class)
                    .hasMessageContaining("may not read silver.berths");
            assertThatThrownBy(() -> catalog.listTables(SILVER)).isInstanceOf(ForbiddenException.class);
            assertThatThrownBy(() -> catalog.loadTable(TableIdentifier.of("gold", "berths_v1")))
                    .hasMessageNotContaining("silver");
        }
        try (RESTCatalog catalog = attach(stack.token("producer", "--datasets", "berths"))) {
            assertThat(catalog.listTables(Namespace.of("quarantine")))
                    .map(TableIdentifier::name)
                    .containsExactly("berths", "berths_v1", "berths_v2");
            assertThatThrownBy(() -> catalog.loadTable(TableIdentifier.of("quarantine", "orders")))
                    .isInstanceOf(ForbiddenException.class);
        }
        assertThatThrownBy(() -> attach("wrong"))
                .isInstanceOf(NotAuthorizedException.class)
                .hasMessageStartingWith("Not authorized: Send a token");
        assertThat(Stack.send(request("namespaces/silver/tables/berths")).body())
                .contains("current-snapshot-id")
                .doesNotContain(REJECTED_CELL);
    }

    @Test
    void aTableAppearsOnceItIsBuiltAndItsETagHoldsUntilTheNextVersion() {
        stack.write("moorings/gold/mooring_count.sql", "SELECT count(*) AS n FROM silver.moorings");
        stack.assay("apply", stack.project("moorings", "name: id, logicalType: integer"))
                .exits(0);
        String table = "namespaces/gold/tables/mooring_count";
        assertThat(Stack.send(request("namespaces/gold/tables")).body())
                .contains("daily_revenue")
                .doesNotContain("mooring_count");
        assertThat(json(Stack.send(request(table))).at("/error/message").asText())
                .contains("has not been built yet");

        stack.load("moorings", "id\n1\n").exits(0);
        String tag = Stack.send(request(table)).headers().firstValue("ETag").orElseThrow();
        assertThat(Stack.send(request(table).header("If-None-Match", tag)).statusCode())
                .isEqualTo(304);
        assertThat(Stack.send(request(table + "?snapshots=refs").header("If-None-Match", tag))
                        .statusCode())
                .isEqualTo(200);
        stack.load("moorings", "id\n2\n").exits(0);
        assertThat(json(Stack.send(request(table).header("If-None-Match", tag))).at("/metadata/snapshots"))
                .hasSize(2);
    }

    @Test
    void aListIsWholeUnlessPagesAreAskedFor() {
        assertThat(json(Stack.send(request("namespaces?pageSize=2"))).path("namespaces"))
                .hasSize(5);
        JsonNode page = json(Stack.send(request("namespaces?pageSize=2&pageToken=")));
        assertThat(page.path("namespaces")).hasSize(2);
        assertThat(page.path("next-page-token").isTextual()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POST   | namespaces                                    | 403 | ForbiddenException            | read-only
            POST   | namespaces/silver/tables/berths               | 403 | ForbiddenException            | read-only
            DELETE | namespaces/silver/tables/berths               | 403 | ForbiddenException            | read-only
            POST   | transactions/commit                           | 403 | ForbiddenException            | read-only
            GET    | namespaces/silver/tables/berths/credentials   | 406 | UnsupportedOperationException | no credentials
            GET    | namespaces/silver/tables/berth                | 404 | NoSuchTableException          | silver.berths
            GET    | namespaces?parent=silver%1Fx                  | 404 | NoSuchNamespaceException      | silver.x
            GET    | namespaces?pageToken=&pageSize=0              | 400 | BadRequestException           | pageSize
            GET    | namespaces/silver/tables/berths?snapshots=one | 400 | BadRequestException           | all or refs
            """)
    void evenAnAdminIsRefusedInIcebergsWords(String method, String path, int status, String type, String words) {
        HttpResponse<String> reply = Stack.send(request(path)
                .header("Content-Type", "application/json")
                .method(method, method.equals("POST") ? BodyPublishers.ofString("{}") : BodyPublishers.noBody()));
        JsonNode error = json(reply).path("error");
        assertThat(List.of(reply.statusCode(), error.path("code").asInt())).containsOnly(status);
        assertThat(error.path("type").asText()).isEqualTo(type);
        assertThat(error.path("message").asText()).contains(words);
    }
}
