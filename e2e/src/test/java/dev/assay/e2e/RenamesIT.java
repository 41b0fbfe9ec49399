package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A dataset and a model take other names, and keep all that they had. */
@OnSharedStack
class RenamesIT {
    private static final String FIRST = "id,who\n1,Rq1mark\n2,bob\nx,bad\n";
    private static final String COUNT = "SELECT count(*) AS n FROM silver.";

    private static final String IDENTITY = "SELECT 'gold.lodger_list'::regclass::oid";

    private static void renameModel(String from, String to) {
        stack.write(
                "lodging/gold/" + to + ".yaml",
                "apiVersion: v3.1.0\nid: %s\nversion: 1.0.0\nschema: [{name: m, customProperties: {renamedFrom: %s}}]"
                        .formatted(to, from));
    }

    private static void write(String dataset, String version, String settings, String model) {
        stack.write("lodging/contracts/people.yaml", """
                apiVersion: v3.1.0
                id: test.lodging
                version: %s
                status: active
                schema:
                  - name: %s
                    customProperties: {history: true, maxRejectedPercent: 50, %s}
                    properties:
                      - {name: id, logicalType: integer, primaryKey: true}
                      - {name: who, logicalType: string, customProperties: {subject: lodger}}
                """.formatted(version, dataset, settings));
        stack.write("lodging/gold/" + model + ".sql", COUNT + dataset);
        stack.write("lodging/assay.yaml", """
                consumers: [{name: landlord, reads: [gold.%s], notify: ['%s']}]
                sources: [{name: lodgers, dataset: %s, folder: in, settle: PT0S}]
                """.formatted(model, inbox.url("landlord"), dataset));
    }

    @Test
    void allThatTheyHadFollows() throws Exception {
        Path project = stack.folder.resolve("lodging");
        write("lodgers", "1.0.0", "", "lodger_count");
        Path list = stack.write("lodging/gold/lodger_list.sql", "SELECT who FROM silver.lodgers");
        Path child = stack.write(
                "lodging/contracts/lodger_dues.yaml",
                Stack.contract(
                        "lodger_dues",
                        "1.0.0",
                        "status: active",
                        "name: payer, logicalType: integer, relationships: [{to: lodgers.id}]"));
        stack.write("lodging/in/1.csv", "id,who\n3,cy\n");
        stack.assay("apply", project).exits(0);
        stack.load("lodgers", FIRST, "--key", "first").exits(0);
        Instant then = Instant.now();
        stack.assay("source", "run", "lodgers").exits(0);
        stack.load("lodger_dues", "payer\n1\n2\n3\n9\n");
        String producer = stack.token("producer", "--name", "lodging", "--datasets", "lodgers");

        try (Analyst analyst = new Analyst(stack)) {
            analyst.run("CREATE VIEW my_lodgers AS SELECT n FROM gold.lodger_count");
            List<String> listed = analyst.rows(IDENTITY);
            Files.delete(project.resolve("gold/lodger_count.sql"));
            Files.delete(child);
            write("lessees", "1.1.0", "renamedFrom: lodgers", "tenant_count");
            renameModel("lodger_count", "tenant_count");
            stack.assay("plan", project).exits(1).says("gold.lodger_list still reads silver.lodgers");
            // From here on only its old versions say where its rows came from. Its old name stays, as its alias.
            Files.delete(list);
            stack.write("lodging/gold/lodger_list_v1.sql", "SELECT 'none' AS who");
            renameModel("lodger_list", "lodger_list_v1");

            CompletableFuture<Result> beside =
                    CompletableFuture.supplyAsync(() -> stack.load("lodgers", "id,who\n4,di\n", "--key", "beside"));
            stack.assay("apply", project)
                    .exits(0)
                    .says("lodgers -> lessees", "gold.lodger_count -> gold.tenant_count", "+" + COUNT + "lessees");
            // It was either acknowledged, and is in, or refused with the new name.
            if (beside.get().err().contains("The dataset lodgers was renamed to lessees")) {
                stack.load("lessees", "id,who\n4,di\n").exits(0);
            }
            assertThat(stack.rows("SELECT who FROM silver.lessees ORDER BY id"))
                    .containsExactly("Rq1mark", "bob", "cy", "di");
            stack.assay("apply", project).exits(0).says("unchanged  model gold.tenant_count");

            assertThat(stack.assay(
                                    "query",
                                    "--format",
                                    "csv",
                                    "--as-of",
                                    then,
                                    "SELECT n, (SELECT count(*) FROM silver.lessees_history), (SELECT count(*) FROM quarantine.lessees) FROM gold.tenant_count")
                            .exits(0)
                            .out())
                    .contains("2,2,1");
            stack.assay("query", "FROM gold.lodger_count").exits(2).says("renamed to gold.tenant_count");
            stack.load("lodgers", FIRST).exits(2).says("renamed to lessees");
            stack.load("lessees", FIRST, "--key", "first").exits(0).says("already");
            stack.assay("source", "run", "lodgers").exits(0).says("nothing new");
            assertThat(inbox.first("landlord", "table.renamed")).contains("is renamed to");

            stack.assayWith(
                            Map.of("ASSAY_TOKEN", producer),
                            "",
                            "load",
                            "lessees",
                            stack.write("data/nine.csv", "id,who\n9,ed\n"))
                    .exits(0);
            assertThat(stack.rows("SELECT count(*) FROM silver.lodger_dues"))
                    .as("with the orphan")
                    .containsExactly("4");
            assertThat(analyst.rows("SELECT n FROM my_lodgers")).containsExactly("5");
            assertThat(analyst.rows(IDENTITY)).isEqualTo(listed);
        }

        stack.assay("apply", stack.project("lodgers", "name: other, logicalType: string"))
                .exits(0);
        stack.load("lodgers", "other\nx\n").exits(0);
        stack.assay("remove", "dataset", "lodgers", "--purge").exits(0);
        stack.assay("verify", "silver.lessees").exits(0);
        stack.assay("verify", "gold.tenant_count").exits(0);

        stack.assay("erase", "lodger", "Rq1mark").exits(0).says("is complete", "gold.lodger_list_v1");
        assertThat(stack.rows("SELECT who FROM silver.lessees ORDER BY id")).containsExactly("bob", "cy", "di", "ed");
    }
}
