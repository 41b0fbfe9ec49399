package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.lake;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@OnSharedStack
class EnvironmentsIT {
    private static final String CONTRACT = """
            dataContractSpecification: 1.1.0
            id: tramfares
            info: {title: tramfares, version: %s}
            models:
              tramfares:
                fields:
                  id: {type: long, primaryKey: true}
                  rider: {type: string, required: true, config: {subject: tramrider, mask: hash}}
                  zone: {type: string}
                  cents: {type: long}
                  %s
            """;
    private static final String TOTAL = "SELECT sum(cents) AS cents FROM silver.tramfares";
    private static final String ZONES = "SELECT zone, sum(cents) AS cents FROM silver.tramfares GROUP BY zone";
    private static final String TIPPED = "SELECT zone, sum(cents + tip) AS cents FROM silver.tramfares GROUP BY zone";
    private static final String FIRST = CONTRACT.formatted("1.0.0", "");
    private static final String WITH_TIP = CONTRACT.formatted("1.1.0", "tip: {type: long}");

    private final AtomicInteger rides = new AtomicInteger();

    @Test
    void twoEngineersTryChangesAndPromoteThemWhileLoadsGoOn() throws Exception {
        stack.assay("apply", project("main", FIRST, TOTAL, ZONES)).exits(0);
        stack.load("tramfares", "id,rider,zone,cents,tip\n-1,leaver,far-north,500,7\n-2,stayer,south,100,1\n")
                .exits(0);
        String ann = stack.token("developer", "--name", "tramfares-ann");
        String bob = stack.token("engineer", "--name", "tramfares-bob");
        String doubled = "SELECT 2 * sum(cents) AS cents FROM silver.tramfares";

        as(ann, "apply", project("ann", FIRST, doubled, ZONES), "--env", "tramfares-a")
                .exits(0)
                .says("gold.tram_total: built", "gold.tram_top: built");
        as(bob, "apply", project("bob", WITH_TIP, TOTAL, TIPPED), "--env", "tramfares-b")
                .exits(0)
                .says("silver.tramfares_v1: built from bronze");
        ride();

        assertThat(in("tramfares-a", "SELECT (FROM gold.tram_top), sum(cents) FROM gold.tram_zones"))
                .containsExactly("1200,600");
        assertThat(in("tramfares-a", "SELECT sum(cents) FROM gold.tram_zones"))
                .as("none of its own")
                .containsExactly("610");
        assertThat(in("tramfares-b", "SELECT sum(cents) FROM gold.tram_zones")).containsExactly("608");
        assertThat(stack.rows("FROM gold.tram_top")).containsExactly("610");
        as(ann, "env", "diff", "tramfares-a").exits(0).says("gold.tram_total", "600  ->  1200");
        assertThat(stack.assay("env", "list", "--json").json().get(0).path("tables"))
                .map(JsonNode::asText)
                .containsExactly("gold.tram_top", "gold.tram_total");
        as(ann, "env", "promote", "tramfares-a").exits(4);
        as(ann, "apply", stack.folder.resolve("tramfares-ann")).exits(4);
        as(ann, "apply", stack.folder.resolve("tramfares-bob"), "--env", "tramfares-c")
                .exits(4)
                .says("personal data");
        as(ann, "plan", stack.folder.resolve("tramfares-bob")).exits(0).says("was not tried on its stored rows");
        as(ann, "apply", stack.folder.resolve("tramfares-ann"), "--env", "tramfares-b")
                .exits(1)
                .says("tramfares-bob's");
        as(stack.token("analyst"), "query", "--env", "tramfares-a", "FROM gold.tram_top")
                .exits(4);

        stack.assay("erase", "tramrider", "leaver").exits(0);
        assertThat(lake.under("silver/_environments")).isEmpty();
        assertThat(lake.under("gold/_environments")).isEmpty();
        assertThat(in("tramfares-a", "FROM gold.tram_top")).containsExactly("220");
        assertThat(in("tramfares-b", "FROM gold.tram_zones")).containsExactly("south,113");

        AtomicBoolean going = new AtomicBoolean(true);
        CompletableFuture<Void> loads = CompletableFuture.runAsync(
                () -> {
                    while (going.get()) {
                        ride();
                    }
                },
                task -> new Thread(task).start());
        try {
            as(bob, "env", "promote", "tramfares-a").exits(0).says("release-");
            as(bob, "env", "promote", "tramfares-b").exits(1).says("production has changed: model gold.tram_total");
            as(bob, "apply", project("bob", WITH_TIP, doubled, TIPPED), "--env", "tramfares-b")
                    .exits(0);
            as(bob, "env", "promote", "tramfares-b").exits(0);
        } finally {
            going.set(false);
            loads.join();
        }

        assertThat(stack.rows("SELECT (FROM gold.tram_top), sum(cents) FROM gold.tram_zones"))
                .containsExactly(2 * (100 + 10 * rides.get()) + "," + (101 + 12 * rides.get()));
        for (String table : List.of("silver.tramfares", "gold.tram_zones", "gold.tram_top")) {
            stack.assay("verify", table).exits(0);
        }
        stack.assay("query", "--env", "tramfares-b", "FROM gold.tram_top")
                .exits(2)
                .says("There is no environment");
        await().atMost(Clients.PATIENCE)
                .untilAsserted(
                        () -> assertThat(lake.under("gold/_environments")).isEmpty());
    }

    @Test
    void anApplyWhoseModelFailsOnTheDataLeavesProductionAsItWas() {
        Path project = stack.project("ferrytolls", "name: code, logicalType: string");
        stack.write("ferrytolls/gold/toll_codes.sql", "SELECT code FROM silver.ferrytolls");
        stack.assay("apply", project).exits(0);
        stack.load("ferrytolls", "code,lane\nA7,1\n").exits(0);

        stack.write(
                "ferrytolls/contracts/ferrytolls.yaml",
                Stack.contract(
                        "ferrytolls",
                        "1.1.0",
                        "status: active",
                        "name: code, logicalType: string",
                        "name: lane, logicalType: integer"));
        stack.write("ferrytolls/gold/toll_codes.sql", "SELECT code::INTEGER + lane AS code FROM silver.ferrytolls");
        stack.assay("apply", project).exits(1).says("Nothing was applied", "gold/toll_codes.sql", "A7", "--env");

        stack.assay("query", "SELECT lane FROM silver.ferrytolls").exits(2);
        stack.load("ferrytolls", "code,lane\nB2,2\n").exits(0);
        assertThat(stack.rows("FROM gold.toll_codes ORDER BY 1")).containsExactly("A7", "B2");

        stack.assay("apply", project, "--env", "ferrytolls").exits(1).says("gold.toll_codes: failed");
        assertThat(in("ferrytolls", "SELECT sum(lane) FROM silver.ferrytolls")).containsExactly("3");
        stack.assay("query", "--env", "ferrytolls", "FROM gold.toll_codes")
                .exits(2)
                .says("was not built in the environment", "Conversion Error");
        stack.assay("env", "promote", "ferrytolls").exits(1).says("Nothing was applied");
        stack.assay("env", "drop", "ferrytolls").exits(0);
    }

    @Test
    void rowsOfOtherDatasetsLoseAndFindTheirParentsAsTheyWillInProduction() {
        String sums = "SELECT (FROM gold.pier_calls), count(*) FROM quarantine.ferrycalls";
        Path project = piers("1.0.0", 1);
        stack.write(
                "ferrypiers/contracts/calls.yaml",
                Stack.contract(
                        "ferrycalls",
                        "1.0.0",
                        "status: active",
                        "name: pier, logicalType: integer, relationships: [{to: ferrypiers.id}]"));
        stack.write("ferrypiers/gold/pier_calls.sql", "SELECT sum(pier) AS piers FROM silver.ferrycalls");
        stack.assay("apply", project).exits(0);
        stack.load(
                        "ferrypiers",
                        "id,depth,silt\n"
                                + IntStream.rangeClosed(1, 200)
                                        .mapToObj(
                                                id -> id + "," + (id == 200 ? 0 : id) + (id == 1 ? ",much\n" : ",0\n"))
                                        .collect(Collectors.joining()))
                .exits(0);
        stack.load("ferrycalls", "pier\n1\n20\n200\n").exits(0);

        stack.assay("apply", piers("1.1.0", 0), "--env", "piers").exits(0);
        assertThat(in("piers", sums)).containsExactly("221,0");
        stack.assay(
                        "apply",
                        piers("1.1.0", 1, "name: silt, logicalType: integer"),
                        "--env",
                        "piers",
                        "--accept",
                        "rowsWouldLeave",
                        "--reason",
                        "silted")
                .exits(0);
        assertThat(in("piers", sums)).containsExactly("20,2");
        assertThat(stack.rows(sums)).containsExactly("21,1");
        stack.assay("env", "diff", "piers").exits(0).says("silver.ferrycalls_v1: 2 -> 1 row", "21  ->  20");

        stack.assay("env", "promote", "piers", "--accept", "rowsWouldLeave", "--reason", "silted")
                .exits(0);
        assertThat(stack.rows(sums)).containsExactly("20,2");
    }

    private static Path piers(String version, int minimum, String... more) {
        Stream<String> columns = Stream.of(
                "name: id, logicalType: integer, primaryKey: true",
                "name: depth, logicalType: integer, logicalTypeOptions: {minimum: " + minimum + "}");
        stack.write(
                "ferrypiers/contracts/piers.yaml",
                Stack.contract(
                        "ferrypiers",
                        version,
                        "status: active",
                        Stream.concat(columns, Stream.of(more)).toArray(String[]::new)));
        return stack.folder.resolve("ferrypiers");
    }

    private void ride() {
        stack.load("tramfares", "id,rider,zone,cents,tip\n" + rides.incrementAndGet() + ",stayer,south,10,2\n")
                .exits(0);
    }

    private static Path project(String whose, String contract, String total, String zones) {
        stack.write("tramfares-" + whose + "/contracts/tramfares.yaml", contract);
        stack.write("tramfares-" + whose + "/gold/tram_total.sql", total);
        stack.write("tramfares-" + whose + "/gold/tram_zones.sql", zones);
        stack.write("tramfares-" + whose + "/gold/tram_top.sql", "FROM gold.tram_total");
        return stack.folder.resolve("tramfares-" + whose);
    }

    private static Result as(String token, Object... command) {
        return stack.assayWith(Map.of("ASSAY_TOKEN", token), "", command);
    }

    private static List<String> in(String environment, String sql) {
        return stack.assay("query", "--env", environment, "--format", "csv", sql)
                .exits(0)
                .out()
                .lines()
                .skip(1)
                .toList();
    }
}
