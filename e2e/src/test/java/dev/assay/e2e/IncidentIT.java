package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A release renames the status awaiting_payment to pending_payment, and a dashboard filters on the old one. */
@OnSharedStack
class IncidentIT {
    private static final String OLD =
            "name: status, logicalType: string, required: true, logicalTypeOptions: {enum: [awaiting_payment, paid]}";
    private static final String RENAMED = OLD.replace("awaiting", "pending");
    private static final String MAPPED =
            RENAMED + ", customProperties: [{property: sourceValues, value: {awaiting_payment: pending_payment}}]";
    private static final String BY_STATUS = "SELECT status, count(*) FROM %s GROUP BY 1 ORDER BY 1";

    private static Path contract(String file, String version, String status) {
        String header = "status: active\nteam: {name: team-checkout}\nsupport: [{channel: alerts, url: '"
                + inbox.url("checkout") + "'}]";
        return stack.write(
                file,
                Stack.contract(
                        "checkouts", version, header, "name: id, logicalType: integer, primaryKey: true", status));
    }

    private static String rows(int first, int count, String status) {
        return IntStream.range(first, first + count)
                .mapToObj(id -> id + "," + status + "\n")
                .collect(Collectors.joining());
    }

    @Test
    void itIsStoppedThreeTimesAndThenGoesThroughAsAMajor() {
        Path project = stack.folder.resolve("checkouts");
        String inProject = "checkouts/contracts/checkouts.yaml";
        Path published = contract("published.yaml", "1.0.0", OLD);
        contract(inProject, "1.0.0", OLD);
        stack.write(
                "checkouts/gold/open_checkouts.sql",
                "SELECT count(*) AS open\nFROM silver.checkouts\nWHERE status = 'awaiting_payment'\n");
        stack.write("checkouts/gold/all_checkouts.sql", "SELECT count(id) AS n FROM silver.checkouts");
        stack.write("checkouts/assay.yaml", """
                consumers:
                  - {name: finance, reads: [gold.open_checkouts], notify: ["%s", "mailto:finance@example.com"]}
                """.formatted(inbox.url("finance")));
        stack.assay("apply", project).exits(0);
        stack.load("checkouts", "id,status\n" + rows(0, 30, "awaiting_payment") + rows(30, 70, "paid"))
                .exits(0);

        // In the producer's CI.
        Path minor = contract(inProject, "1.1.0", RENAMED);
        assertThat(stack.assay("contract", "diff", published, minor, "--json")
                        .exits(1)
                        .json()
                        .path("required_bump")
                        .asText())
                .isEqualTo("major");
        stack.assay("contract", "diff", published, minor, "--format", "markdown")
                .exits(1)
                .says("| major |");

        // At plan and at apply.
        Result plan = stack.assay("plan", project)
                .exits(1)
                .says(
                        "gold/open_checkouts.sql:3: gold.open_checkouts compares it with 'awaiting_payment'",
                        "consumers: finance",
                        "It would reject 30 of the 100 rows in silver.checkouts_v1",
                        "make it 2.0.0");
        assertThat(plan.out()).contains("models: gold.open_checkouts\n");
        stack.assay("apply", project).exits(1).says("Nothing was applied", "need a major");

        // At load, when the release goes out unannounced.
        String unannounced = "id,status\n" + rows(100, 50, "pending_payment") + rows(150, 50, "paid");
        stack.load("checkouts", unannounced)
                .exits(1)
                .says("blocked", "e.g. \"pending_payment\", row 1", "Notifying team-checkout");
        assertThat(stack.rows("FROM gold.open_checkouts")).containsExactly("30");
        assertThat(inbox.first("checkout", "batch.blocked")).contains("pending_payment", "assay rejects checkouts@1");

        // In only 2% of a batch it is under the budget, and still everyone hears, once.
        stack.load("checkouts", "id,status\n" + rows(200, 2, "pending_payment") + rows(202, 98, "paid"))
                .exits(0);
        assertThat(inbox.first("checkout", "rows.rejected")).contains("pending_payment", "2 of 100 rows");
        assertThat(inbox.first("finance", "rows.rejected")).contains("pending_payment");
        assertThat(stack.load(
                                "checkouts",
                                "id,status\n" + rows(300, 1, "pending_payment") + rows(301, 99, "paid"),
                                "--json")
                        .exits(0)
                        .json()
                        .path("notified"))
                .isEmpty();

        // A value that has been told does not hide a new one behind it.
        stack.load(
                        "checkouts",
                        "id,status\n" + rows(300, 1, "pending_payment") + rows(500, 1, "void") + rows(301, 99, "paid"))
                .exits(0)
                .says("also \"void\"", "Notifying team-checkout, finance");

        // As 2.0.0.
        contract(inProject, "2.0.0", MAPPED);
        stack.assay("plan", project)
                .exits(0)
                .says("new major", "it deprecates the older majors", "It would reject 0 of the 297 rows");
        stack.assay("apply", project).exits(0).says("silver.checkouts_v2: built from bronze");
        JsonNode old = major(0);
        assertThat(inbox.first("finance", "contract.deprecated"))
                .contains(
                        "awaiting_payment",
                        old.path("retires_at").asText().substring(0, 10),
                        "assay contract ack checkouts@1");
        assertThat(inbox.mail.waitForIncomingEmail(60_000, 3)).isTrue();
        assertThat(inbox.mail.getReceivedMessages())
                .anySatisfy(mail -> assertThat(mail.getSubject()).contains("silver.checkouts_v1 is deprecated"));

        // The batch that was blocked belongs to the new major; a batch in the old words feeds both.
        stack.assay("load", "checkouts@2", stack.write("again.csv", unannounced))
                .exits(0);
        stack.load("checkouts", "id,status\n400,awaiting_payment\n").exits(0).says("checkouts@1", "checkouts@2");
        assertThat(stack.rows(BY_STATUS.formatted("silver.checkouts")))
                .containsExactly("awaiting_payment,31", "paid,267");
        assertThat(stack.rows(BY_STATUS.formatted("silver.checkouts_v2")))
                .containsExactly("paid,317", "pending_payment,84");
        assertThat(stack.rows("FROM gold.open_checkouts")).containsExactly("31");

        // It is not retired while it is in use, except by force and on record.
        stack.assay("contract", "retire", "checkouts@1").exits(1).says("finance", "gold.open_checkouts");
        stack.assay("contract", "extend", "checkouts@1", "--until", "2099-01-01")
                .exits(0);
        assertThat(inbox.first("finance", "deprecation.extended")).contains("2099-01-01");
        stack.assay("contract", "retire", "checkouts@1", "--force", "--reason", "audit finding")
                .exits(0)
                .says("gold.all_checkouts: built");
        stack.assay("contract", "history", "checkouts@1").exits(0).says("retired_by_force", "audit finding");
        assertThat(stack.rows("FROM gold.all_checkouts")).containsExactly("401");
        stack.assay("query", "FROM silver.checkouts_v1").exits(2).says("is retired");
        stack.assay("notifications").exits(0).says("delivered", "finance");
    }

    private static JsonNode major(int index) {
        for (JsonNode dataset :
                stack.assay("contract", "list", "--json").exits(0).json()) {
            if (dataset.path("name").asText().equals("checkouts")) {
                return dataset.path("majors").path(index);
            }
        }
        throw new AssertionError("checkouts is not listed");
    }
}
