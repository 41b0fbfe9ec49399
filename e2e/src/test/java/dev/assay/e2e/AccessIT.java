package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.issuer;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.Routes;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.core.Sha256;
import dev.assay.stack.DatabaseLogin;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

@OnSharedStack
class AccessIT {
    private static Result as(String token, Object... command) {
        return stack.assayWith(Map.of("ASSAY_TOKEN", token), "", command);
    }

    /** Every path parameter names the producer's dataset or a table that the role may read, and no body is sent. */
    @Test
    void everyRouteWithEveryRoleAndWithNone() throws IOException {
        Map<String, String> allowed = new TreeMap<>();
        Files.readAllLines(Stack.ROOT.resolve("e2e/src/test/resources/routes.txt")).stream()
                .filter(line -> !line.startsWith("#"))
                .forEach(line ->
                        allowed.put(line.substring(line.indexOf(' ')).strip(), line.substring(0, line.indexOf(' '))));
        Map<String, String> tokens = new LinkedHashMap<>();
        tokens.put("a", stack.token("analyst"));
        tokens.put("p", stack.token("producer", "--datasets", "none"));
        tokens.put("d", stack.token("developer"));
        tokens.put("e", stack.token("engineer"));
        tokens.put("A", stack.token("admin"));

        Map<String, String> found = new TreeMap<>();
        for (Service service : Service.values()) {
            String url = stack.url(service.moduleName());
            JsonNode paths = Json.read(
                            Stack.send(HttpRequest.newBuilder(URI.create(url + "/q/openapi?format=json")))
                                    .body(),
                            JsonNode.class)
                    .path("paths");
            for (Map.Entry<String, JsonNode> path : paths.properties()) {
                assertThat(Routes.ownerOf(path.getKey())).as(path.getKey()).hasValue(service);
                for (Map.Entry<String, JsonNode> operation : path.getValue().properties()) {
                    String method = operation.getKey().toUpperCase(Locale.ROOT);
                    for (String wrong : List.of("", "Bearer wrong", "Basic " + stack.token())) {
                        assertThat(status(method, url + path.getKey(), "gold.none", wrong))
                                .as(path.getKey())
                                .isEqualTo(401);
                    }
                    StringBuilder roles = new StringBuilder();
                    tokens.forEach((role, token) -> {
                        int status = status(
                                method,
                                url + path.getKey(),
                                role.equals("p") ? "quarantine.none" : "gold.none",
                                "Bearer " + token);
                        assertThat(status)
                                .as(method + " " + path.getKey())
                                .isNotEqualTo(401)
                                .isLessThan(500);
                        roles.append(status == 403 ? "-" : role);
                    });
                    found.put(method + " " + path.getKey(), roles.toString());
                }
            }
        }
        assertThat(found).containsExactlyInAnyOrderEntriesOf(allowed);
    }

    private static int status(String method, String template, String table, String authorization) {
        String url = template.replaceAll("\\{(table|target|model)}", table)
                .replaceAll("\\{(major|batchId|row|version|id)}", "999999")
                .replaceAll("\\{\\w+}", "none");
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + "?dataset=none&id=none"))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.noBody());
        return Stack.send(authorization.isEmpty() ? request : request.header("Authorization", authorization))
                .statusCode();
    }

    @Test
    void aProducerHasItsOwnDatasetAndAnAnalystItsLayers() {
        String producer = stack.token("producer", "--datasets", "gauges", "--name", "metering");
        Path project = stack.project("gauges", "name: n, logicalType: integer");
        as(producer, "apply", project).exits(0);
        as(producer, "load", "gauges", stack.write("data/gauges.csv", "n\nx\n"))
                .exits(1)
                .says("blocked");
        as(producer, "rejects", "gauges").exits(0).says("not an integer");
        as(producer, "rejects", "orders").exits(4);
        as(producer, "load", "orders", stack.folder.resolve("data/gauges.csv"))
                .exits(4)
                .says("metering has the role producer for gauges");
        as(producer, "query", "FROM silver.gauges").exits(4);
        as(producer, "apply", Stack.ROOT.resolve("examples/shop")).exits(4);
        stack.write(
                "gauges/contracts/gauges.yaml",
                Stack.contract(
                        "gauges",
                        "1.1.0",
                        "status: active",
                        "name: n, logicalType: integer, quality: [{type: sql, query: 'SELECT sum(amount) FROM silver.orders', mustBe: 0}]"));
        as(producer, "apply", project).exits(4).says("orders");

        String analyst = stack.token("analyst");
        as(analyst, "query", "FROM gold.daily_revenue").exits(0);
        as(analyst, "query", "WITH x AS (FROM gold.daily_revenue) SELECT (SELECT count(*) FROM silver.orders) FROM x")
                .exits(4)
                .says("may not read silver.orders");
        as(analyst, "describe", "gold.daily_revenue").exits(0);
        assertThat(as(analyst, "describe").exits(0).out())
                .contains("gold.daily_revenue")
                .doesNotContain("silver.");
        String wider = stack.token("analyst", "--layers", "silver");
        as(wider, "query", "FROM silver.orders").exits(0);
        as(wider, "query", "FROM gold.daily_revenue").exits(4);
        as(stack.token("engineer"), "contract", "retire", "gauges@1", "--force")
                .exits(4)
                .says("force a retirement");

        stack.assay("token", "revoke", "metering").exits(0);
        as(producer, "rejects", "gauges").exits(4);
        as(stack.token("admin", "--expires", "PT0S"), "describe").exits(4);
        assertThat(stack.assay("token", "list").exits(0).out())
                .contains("metering")
                .doesNotContain(producer);
        assertThat(stack.assay("audit").exits(0).out())
                .containsPattern("metering +producer +POST /v1/project/apply +200 +create test.gauges 1.0.0")
                .containsPattern("engineer +POST .*/retire +403");
    }

    @Test
    void aCompanysProviderGivesRolesByGroups() throws Exception {
        String analyst = issuer.token("assay", 600, "assay-analyst");
        as(analyst, "query", "FROM gold.daily_revenue").exits(0);
        as(analyst, "query", "FROM silver.orders").exits(4).says("someone has the role analyst");
        as(issuer.token("assay", 600, "staff"), "describe").exits(4).says("none of the groups");
        for (String refused : List.of(
                issuer.token("another", 600, "assay-admin"),
                issuer.token("assay", -600, "assay-admin"),
                analyst.substring(0, analyst.length() - 8) + "AAAAAAAA")) {
            as(refused, "describe").exits(4).says("does not accept");
        }
    }

    @Test
    void aServiceCanDoNoMoreThanItsWork() throws SQLException {
        DatabaseLogin gold = stack.local().login(Service.GOLD);
        String token = Sha256.of("service token\nassay_gold\n" + gold.password());
        as(token, "contract", "list").exits(0);
        as(token, "query", "FROM bronze.orders").exits(4);
        as(token, "token", "list").exits(4);
        assertThat(status("POST", stack.url("ingest-service") + "/v1/keys/exchange", "", "Bearer " + token))
                .isEqualTo(403);
        try (Connection connection = DriverManager.getConnection(gold.jdbcUrl(), "assay_gold", gold.password());
                Statement sql = connection.createStatement()) {
            for (String forbidden : List.of(
                    "INSERT INTO access.tokens VALUES ('x', 'x', 'x', 'ADMIN')",
                    "DELETE FROM access.audit",
                    "INSERT INTO access.service_tokens VALUES ('assay_other', 'x')",
                    "SELECT FROM assay_ingest.keys")) {
                assertThatThrownBy(() -> sql.execute(forbidden))
                        .hasMessageMatching("(?s).*(permission denied|row-level security).*");
            }
        }
    }
}
