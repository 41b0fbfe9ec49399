package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.lake;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

@OnSharedStack
class RegistryIT {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";

    private static Result apply(String dataset, String version, String header, String... columns) {
        stack.write(dataset + "/contracts/c.yaml", Stack.contract(dataset, version, header, columns));
        return stack.assay("apply", stack.folder.resolve(dataset));
    }

    @Test
    void aDraftIsReplacedAndRebuiltWithItsModels() {
        stack.write("drafted/gold/drafted_max.sql", "SELECT max(v) AS v FROM silver.drafted");
        apply("drafted", "1.0.0", "status: draft", ID, "name: v, logicalType: string")
                .exits(0);
        stack.load("drafted", "id,v\n1,9\n2,10\n").exits(0);
        assertThat(stack.rows("FROM gold.drafted_max")).containsExactly("9");
        apply("drafted", "1.0.0", "status: draft", ID, "name: v, logicalType: integer")
                .exits(0);
        assertThat(stack.rows("FROM gold.drafted_max")).containsExactly("10");
        apply("drafted", "1.0.0", "status: draft", ID).exits(1).says("gold/drafted_max.sql:1: error");
    }

    @Test
    void driftIsToldOnceAndAColumnThatIsAddedLaterIsFilledFromBronze() {
        String header = "status: active\nsupport: [{channel: alerts, url: '" + inbox.url("drifting") + "'}]";
        apply("drifting", "1.0.0", header, ID).exits(0);
        stack.load("drifting", "id,colour\n1,red\n").exits(0).says("only in bronze: colour", "Notifying");
        assertThat(stack.load("drifting", "id,colour\n2,blue\n").exits(0).out()).doesNotContain("Notifying");
        assertThat(inbox.first("drifting", "dataset.drift")).contains("colour");
        apply("drifting", "1.0.1", header, ID, "name: colour, logicalType: string")
                .exits(0);
        assertThat(stack.rows("SELECT id, colour FROM silver.drifting_v1 ORDER BY id"))
                .containsExactly("1,red", "2,blue");
    }

    @Test
    void aNewEnumValueWaitsForTheConsumersWhoMustReviewIt() {
        String header = "status: active\ncustomProperties: [{property: consumerReview, value: true}]";
        String kind = "name: kind, logicalType: string, logicalTypeOptions: {enum: [a]}";
        stack.write(
                "reviewed/assay.yaml",
                "consumers: [{name: risk, reads: [silver.reviewed], notify: ['" + inbox.url("risk") + "']}]");
        apply("reviewed", "1.0.0", header, ID, kind).exits(0);
        StringBuilder csv = new StringBuilder("id,kind\n0,b\n");
        for (int id = 1; id < 30; id++) {
            csv.append(id).append(",a\n");
        }
        apply("reviewed", "1.1.0", header, ID, kind.replace("[a]", "[a, b]"))
                .exits(0)
                .says("review", "waits until");
        assertThat(inbox.first("risk", "contract.review")).contains("assay contract ack reviewed@1");
        stack.load("reviewed", csv.toString()).exits(0).says("1 rejected");

        stack.assay("contract", "ack", "reviewed@1", "--consumer", "risk")
                .exits(0)
                .says("now in force");
        assertThat(stack.rows("SELECT (SELECT count(*) FROM quarantine.reviewed), count(*) FROM silver.reviewed"))
                .containsExactly("0,30");
    }

    @Test
    void whatNothingReadsCanBeRemovedAndComesBackUnlessItIsPurged() {
        stack.write("leaving/gold/leaving_count.sql", "SELECT count(*) AS n FROM silver.leaving");
        stack.write("leaving/assay.yaml", "consumers: [{name: the board, reads: [gold.leaving_count]}]");
        apply("leaving", "1.0.0", "status: active", ID).exits(0);
        stack.load("leaving", "id\n1\n").exits(0);
        stack.assay("remove", "dataset", "leaving").exits(1).says("the model gold.leaving_count");
        stack.assay("remove", "model", "leaving_count").exits(1).says("the consumer the board");

        removeAll();
        stack.assay("query", "FROM silver.leaving").exits(2).says("There is no table");
        apply("leaving", "1.0.0", "status: active", ID.replace("integer", "date"))
                .exits(1)
                .says("never changes");
        apply("leaving", "1.0.0", "status: active", ID).exits(0);
        assertThat(stack.rows("FROM gold.leaving_count")).containsExactly("1");

        removeAll("--purge");
        for (String folder : new String[] {
            "bronze/leaving",
            "silver/leaving_v1",
            "quarantine/leaving_v1",
            "gold/leaving_count",
            "landing/default/1/leaving"
        }) {
            assertThat(lake.under(folder)).isEmpty();
        }
        apply("leaving", "1.0.0", "status: active", ID).exits(0);
        stack.load("leaving", "id\n1\n").exits(0).says("published  leaving, batch 2", "1 inserted");
    }

    @Test
    void aPurgeReachesMajorsThatWereRemovedBefore() {
        apply("twice", "1.0.0", "status: active", ID).exits(0);
        stack.load("twice", "id\n1\n").exits(0);
        apply("twice", "2.0.0", "status: active", ID.replace("integer", "string"))
                .exits(0);
        stack.assay("remove", "dataset", "twice").exits(0);
        stack.assay("remove", "dataset", "twice", "--purge").exits(0);
        assertThat(lake.under("silver/twice_v1")).isEmpty();
        apply("twice", "2.0.0", "status: active", ID.replace("integer", "string"))
                .exits(0);
        stack.load("twice", "id\n2\n").exits(0);
        assertThat(stack.rows("SELECT id FROM silver.twice")).containsExactly("2");
    }

    @Test
    void theDraftOfANewMajorCanBeWithdrawn() {
        apply("tried", "1.0.0", "status: active", ID).exits(0);
        apply("tried", "2.0.0", "status: draft", ID, "name: more, logicalType: string, required: true")
                .exits(0);
        stack.load("tried", "id\n1\n").exits(1).says("published  tried@1", "blocked  tried@2", "tried@MAJOR");
        stack.assay("contract", "retire", "tried@2").exits(0).says("withdrawn");
        stack.load("tried", "id\n2\n").exits(0);
    }

    @Test
    void rowsThatANewVersionRejectsAreToldToo() {
        stack.write(
                "typed/assay.yaml",
                "consumers: [{name: ages, reads: [silver.typed], notify: ['" + inbox.url("ages") + "']}]");
        apply("typed", "1.0.0", "status: active", ID).exits(0);
        stack.load("typed", "id,age\n1,n/a\n2,4\n").exits(0);
        apply("typed", "1.0.1", "status: active", ID, "name: age, logicalType: integer")
                .exits(1);
        stack.assay("apply", stack.folder.resolve("typed"), "--accept", "rowsWouldLeave", "--reason", "no age")
                .exits(0)
                .says("1 in quarantine");
        assertThat(inbox.first("ages", "rows.rejected")).contains("age: not an integer", "1.0.1");
    }

    private static void removeAll(String... purge) {
        for (String what : new String[] {"consumer;the board", "model;gold.leaving_count", "dataset;leaving"}) {
            stack.assay((Object[]) String.join(";", "remove", what, String.join("", purge))
                            .split(";"))
                    .exits(0);
        }
    }

    @Test
    void aRefusedProjectChangesNothingAndNeitherDoesAPlan() {
        Path project = stack.project("refused", ID);
        stack.assay("plan", project).exits(0).says("create     contract test.refused");
        stack.write("refused/gold/refused_raw.sql", "SELECT *\nFROM bronze.refused");
        stack.assay("apply", project)
                .exits(1)
                .says("gold/refused_raw.sql:2: error: A gold model cannot read bronze.refused");
        assertThat(stack.assay("describe").exits(0).out()).doesNotContain("refused");
    }
}
