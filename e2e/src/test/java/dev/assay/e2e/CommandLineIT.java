package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@OnSharedStack
class CommandLineIT {
    @Test
    void aNewProjectWorksAsInitSays() {
        Path project = stack.folder.resolve("my project");
        stack.assay("init", project).exits(0).says("assay apply '" + project + "'");
        stack.assay("init", project).exits(2).says("nothing was written");
        stack.assay("contract", "lint", project.resolve("contracts/signups.yaml"))
                .exits(0)
                .says("0 errors, 0 other findings");
        stack.assay("apply", project).exits(0);
        stack.assay("query", "FROM gold.seats_by_plan").exits(2).says("has not been built yet");
        stack.assay("load", "signups", project.resolve("data/signups.csv")).exits(0);
        assertThat(stack.rows("FROM gold.seats_by_plan ORDER BY plan"))
                .containsExactly("business,1,40", "free,1,1", "team,2,13");
        stack.assay("describe", "silver.signups")
                .exits(0)
                .says("silver.signups_v1, also silver.signups", "signed_up_on", "DATE");
        assertThat(stack.assay("rejects", "signups", "--json")
                        .json()
                        .at("/0/_reasons/0")
                        .asText())
                .isEqualTo("seats: below the minimum of 1");
        stack.assay("remove", "model", "gold.seats_by_plan", "--purge").exits(0);
        stack.assay("remove", "dataset", "signups", "--purge").exits(0);
    }

    @Test
    void aFolderThatLooksMeantForAssayIsNotPassedOverInSilence() throws IOException {
        Path project = stack.folder.resolve("from dbt");
        stack.assay("init", project).exits(0);
        for (String folder : new String[] {"models", "contract", "notebooks"}) {
            Files.writeString(Files.createDirectory(project.resolve(folder)).resolve("a.sql"), "SELECT 1");
        }

        assertThat(stack.assay("plan", project).exits(0).err())
                .contains("models/: warning", "contract/: warning")
                .doesNotContain("notebooks", "data/");
    }

    @Test
    void eachFormatKeepsEveryValueExactly() {
        String sql =
                "SELECT 12345678901234567890.10 AS d, '' AS e, NULL AS n, 'a,\"b\"' || chr(10) || chr(27) AS s, [12345678901234567.89] AS l, 'nan'::DOUBLE AS x";
        assertThat(stack.assay("query", "--format", "csv", sql).out())
                .isEqualTo(
                        "d,e,n,s,l,x\n12345678901234567890.10,\"\",,\"a,\"\"b\"\"\n\033\",[12345678901234567.89],nan\n");
        assertThat(stack.assay("query", "--format", "json", sql).out())
                .isEqualTo(
                        "[\n  {\"d\": 12345678901234567890.10, \"e\": \"\", \"n\": null, \"s\": \"a,\\\"b\\\"\\n\\u001B\", \"l\": [12345678901234567.89], \"x\": \"nan\"}\n]\n");
        assertThat(stack.assay("query", sql).out())
                .contains("NULL", "a,\"b\"\\n\\u001b")
                .doesNotContain("\033");
        assertThat(stack.assayWith(Map.of(), "-- none\nFROM range(0)", "query", "-", "--json")
                        .out())
                .isEqualTo("[]\n");
        assertThat(stack.rows("FROM range(250000) ORDER BY 1 DESC")
                        .equals(IntStream.range(0, 250_000)
                                .mapToObj(i -> String.valueOf(249_999 - i))
                                .toList()))
                .isTrue();
    }

    @Test
    void aQueryThatFailsLatePrintsNoRows() {
        Result result = stack.assay(
                        "query", "--format", "csv", "SELECT (200 - range // 5000)::UTINYINT FROM range(2000000)")
                .exits(2);
        assertThat(result.says("Conversion Error").out()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | Did you mean status           | stauts
            2 | Missing required parameter    | load;orders
            2 | does not exist                | load;orders;no-such.csv
            2 | Did you mean orders?          | load;odrers;-
            2 | no live major 7               | load;orders@7;-
            2 | Did you mean silver.orders?   | query;FROM silver.ordres
            2 | as in silver.orders           | query;FROM orders
            2 | nope                          | query;SELECT nope FROM silver.orders
            2 | There is no run               | runs;nope
            2 | is not a folder               | apply;no-such-folder
            2 | comes before any file         | load;data/orders.csv;orders
            2 | as in trips@2                 | rejects;silver.trips_v1
            2 | silver.trips or gold.trips    | describe;trips
            2 | Put quotes around             | query;FROM;silver.orders
            2 | no Jinja                      | query;FROM {{ ref('orders') }}
            4 | Only one SELECT               | query;DELETE FROM silver.orders
            4 | not allowed                   | query;FROM read_text('pom.xml')
            """)
    void aMistakeGetsItsExitStatusAndAWayOut(int status, String message, String command) {
        Result result = stack.assay((Object[]) command.split(";")).exits(status);
        assertThat(result.err()).contains(message);
        assertThat(result.out()).isEmpty();
        assertThat(stack.assay((Object[]) (command + ";--json").split(";"))
                        .exits(status)
                        .json()
                        .at("/error/detail")
                        .asText())
                .contains(message);
    }

    @Test
    void withNoStackOrTheWrongTokenItSaysSo() {
        stack.assayWith(Map.of("ASSAY_HOME", stack.folder.resolve("none").toString()), "", "runs")
                .exits(3)
                .says("assay up");
        stack.assayWith(Map.of("ASSAY_TOKEN", "wrong"), "", "query", "SELECT 1")
                .exits(4)
                .says("ASSAY_TOKEN");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "demo",
                "init",
                "up",
                "down",
                "status",
                "plan",
                "apply",
                "remove",
                "load",
                "query",
                "describe",
                "rejects",
                "runs",
                "notifications",
                "contract lint",
                "contract diff",
                "contract check",
                "contract infer",
                "contract export",
                "contract list",
                "contract history",
                "contract ack",
                "contract extend",
                "contract reinstate",
                "contract retire"
            })
    void everyCommandHasHelpAndTakesJson(String command) {
        stack.assay(Stream.concat(Stream.of(command.split(" ")), Stream.of("--help"))
                        .toArray())
                .exits(0)
                .says("Usage: assay " + command, "--json");
    }

    @Test
    void producersCheckFilesWithNoStackAndGetSilversVerdict() {
        Map<String, String> noStack =
                Map.of("ASSAY_HOME", stack.folder.resolve("none").toString());
        Path contract = Stack.ROOT.resolve("examples/shop/contracts/orders.yaml");
        Path file = Stack.ROOT.resolve("examples/shop/data/orders-1.csv");
        Result checked = stack.assayWith(noStack, "", "contract", "check", contract, file, "--json")
                .exits(0);
        Result loaded = stack.assay("load", "orders", file, "--json").exits(0);
        for (String field : new String[] {"status", "rows", "rejections"}) {
            assertThat(checked.json().get(field))
                    .isNotNull()
                    .isEqualTo(loaded.json().at("/verdicts/0/" + field));
        }
        stack.assayWith(noStack, "", "contract", "check", contract, file, "--strict")
                .exits(1);
        stack.assayWith(noStack, "", "contract", "check", contract, stack.write("short.csv", "order_id\nORD-1\n"))
                .exits(1)
                .says("would be blocked");
        stack.assayWith(noStack, "", "contract", "export", contract, "--to", "sql")
                .exits(0)
                .says("CREATE TABLE", "DECIMAL(10,2)");
        stack.assayWith(
                        noStack,
                        "",
                        "contract",
                        "lint",
                        stack.write(
                                "typo.yaml",
                                Stack.contract(
                                        "t", "1.0.0", "status: active", "name: a, logicalType: string, requird: true")))
                .exits(1)
                .says("typo.yaml:9: error", "Did you mean required?");
    }
}
