package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Batches that take an earlier one's place: those that are read again, replacements, corrections and dismissals. */
@OnSharedStack
class SubstitutionsIT {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String REF = "name: ref, logicalType: string";
    private static final String ANY = "name: n, logicalType: integer";
    private static final String N = ANY + ", logicalTypeOptions: {maximum: 1000}";

    private static void apply(String dataset, String version, String settings, String... columns) {
        stack.write(
                dataset + "/contracts/" + dataset + ".yaml",
                Stack.contract(dataset, version, "status: active", columns) + "    customProperties: [" + settings
                        + "]\n");
        stack.assay("apply", stack.folder.resolve(dataset)).exits(0);
    }

    @Test
    void mondaysSnapshotStaysBeneathTuesdaysWhenItIsReadAgain() {
        String snapshots = "{property: loadMode, value: snapshot}";
        String monday = "id~n\n1~10\n2~10\n";
        apply("racks", "1.0.0", snapshots, ID, ANY);
        String run = stack.load("racks", monday, "--json")
                .exits(1)
                .json()
                .path("run_id")
                .asText();
        stack.load("racks", "id,n\n1,20\n3,20\n").exits(0);
        apply("racks", "1.1.0", snapshots + ", {property: delimiter, value: '~'}", ID, ANY);

        stack.assay("retry", run).exits(0).says("batch 3 is batch 1 read again");

        assertThat(stack.rows("SELECT id, n FROM silver.racks ORDER BY id")).containsExactly("1,20", "3,20");
        // It is not the latest snapshot, so to send it once more is news.
        stack.load("racks", monday).exits(0).says("batch 4");
    }

    @Test
    void aDroppedFileThatIsCorrectedInPlaceReplacesItsBatch() {
        Sourced booths = Sourced.of("booths", "append");
        String good = IntStream.rangeClosed(1, 29)
                .mapToObj(id -> id + ",t" + id + "\n")
                .collect(Collectors.joining("", "id,name\n", ""));
        stack.write("booths/in/day.csv", good + "x,last\n");
        stack.write("booths/gold/till_count.sql", "SELECT count(*) AS n FROM silver.booths");
        booths.apply("folder: in, settle: PT1S");
        booths.source("run").exits(0).says("29 inserted");
        Path file = stack.write("booths/in/day.csv", good + "30,last\n");
        booths.source("run").exits(1).says("--replaces 1");

        stack.assay("load", "booths", file, "--replaces", 9).exits(2).says("has no batch 9");
        stack.assay("load", "booths", file, "--replaces", 1).exits(0).says("30 inserted", "batch 3 replaces batch 1");
        stack.assay("load", "booths", file, "--replaces", 1).exits(0).says("already loaded");

        booths.source("run").exits(0).says("nothing new");
        assertThat(stack.rows("FROM gold.till_count")).containsExactly("30");
        assertThat(stack.rows("FROM quarantine.booths")).isEmpty();

        Path again = stack.write("data/booths.csv", good + "31,last\n");
        stack.assay("load", "booths", again).exits(1).says("--replaces 3");
        stack.assay("load", "booths", again, "--replaces", 3).exits(0).says("batch 5 replaces batch 3");
        assertThat(stack.rows("SELECT count(*), max(id) FROM silver.booths")).containsExactly("30,31");
    }

    @Test
    void aReplacementReachesAMajorThatInheritedTheBatchAndTheRowsThatReferredToIt() {
        apply("depots", "1.0.0", "", ID, ANY);
        stack.load("depots@1", "id,n\n1,1\n2,1\n").exits(0);
        apply("vans", "1.0.0", "", REF, ANY + ", relationships: [{to: depots.id}]");
        stack.load("vans", "ref,n\na,1\nb,2\n").exits(0);
        apply("depots", "2.0.0", "", ID, "name: n, logicalType: string");

        stack.load("depots", "id,n\n1,5\n", "--replaces", "1").exits(0);

        assertThat(stack.rows("SELECT id, n FROM silver.depots_v2")).containsExactly("1,5");
        assertThat(stack.rows("SELECT ref FROM silver.vans")).containsExactly("a");
    }

    @Test
    void rejectsGoThroughASpreadsheetAndStaySettled() {
        String who = REF + ", customProperties: [{property: subject, value: payer}]";
        String memo = "name: memo, logicalType: string";
        stack.write("dues/gold/dues_total.sql", "SELECT sum(n) AS n FROM silver.dues");
        apply("dues", "1.0.0", "", who, memo, N);
        stack.load("dues", "ref,memo,n\nann,,1\nbob,=A1,1500\ncy,,2000\n").exits(1);
        String export = stack.assay("rejects", "dues", "--format", "csv")
                .exits(0)
                .says("'=A1")
                .out();

        stack.assay("quarantine", "fix", "dues", stack.write("data/dues.csv", export))
                .exits(1)
                .says("2 rows: not edited");
        stack.assay("quarantine", "fix", "dues", stack.write("data/dues.csv", export.replace("1500", "1400")))
                .exits(1)
                .says("1 correction: rejected in turn");
        stack.assay("quarantine", "dismiss", "dues", "--batch", 1, "--row", 1, "--reason", "no")
                .exits(2)
                .says("not in quarantine");
        stack.assay("quarantine", "dismiss", "dues", "--batch", 1, "--row", 3, "--reason", "a test")
                .exits(0)
                .says("1 row dismissed");
        Path fixed = stack.write("data/dues.csv", export.replace("1500", "150"));
        stack.assay("quarantine", "fix", "dues", fixed, "--reason", "a slip")
                .exits(0)
                .says("published  dues, batch 1", "corrects rejects of batch 1", ": a slip");
        stack.assay("quarantine", "fix", "dues", fixed).exits(0).says("sent in this form before");
        apply("dues", "1.1.0", "", who, memo, ANY);

        assertThat(stack.rows("FROM gold.dues_total")).containsExactly("151");
        assertThat(stack.rows("SELECT memo = '=A1' FROM silver.dues WHERE n = 150"))
                .containsExactly("true");
        assertThat(stack.rows("FROM quarantine.dues")).isEmpty();
        stack.assay("audit").says("dismissals: 1; a test");
        stack.assay("verify", "silver.dues").exits(0);
        stack.assay("revert", "dues", 3).exits(0);
        assertThat(stack.rows("FROM gold.dues_total")).containsExactly("2151");
        stack.assay("erase", "payer", "bob").exits(0);
        assertThat(stack.rows("FROM gold.dues_total")).containsExactly("2001");
    }
}
