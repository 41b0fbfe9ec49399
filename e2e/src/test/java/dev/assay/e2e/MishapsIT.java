package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a person sees and is told of a batch that is judged as a whole. */
@OnSharedStack
class MishapsIT {
    private static final String AMOUNT = "name: amount, logicalType: integer";

    private static Path apply(String dataset, String mode, String... columns) {
        String header = "status: active\nsupport: [{channel: alerts, url: '" + inbox.url(dataset) + "'}]";
        Path contract = stack.write(
                dataset + "/contracts/c.yaml",
                Stack.contract(dataset, "1.0.0", header, columns)
                        .replace(
                                "    properties:",
                                "    customProperties: [{property: loadMode, value: " + mode + "}]\n    properties:"));
        stack.assay("apply", stack.folder.resolve(dataset)).exits(0);
        return contract;
    }

    private static String day(int day, int rows, int unit) {
        return IntStream.range(0, rows)
                .mapToObj(i -> day + "-" + i + "," + unit * (20 + i % 10) + "\n")
                .collect(Collectors.joining("", "ref,amount\n", ""));
    }

    @Test
    void aFeedThatRepeatsShrinksOrChangesItsUnit() {
        Path contract = apply("turnover", "append", "name: ref, logicalType: string", AMOUNT);
        for (int day = 1; day <= 7; day++) {
            stack.load("turnover", day(day, 40, 1)).exits(0);
        }
        Path copy = stack.write("data/turnover-copy.csv", day(2, 40, 1));
        stack.assay("load", "turnover", copy)
                .exits(1)
                .says("the same rows as batch 2", "--accept repeatedFile", "FILE --replaces");
        stack.assay("load", "turnover", copy, "--again").exits(0);

        stack.load("turnover", day(8, 4, 1)).exits(0).says("warning  onAnomaly: it has 4 rows; usually about 40");
        assertThat(inbox.first("turnover", "batch.unusual")).contains("usually about 40", "assay revert turnover");

        String run = stack.load("turnover", day(9, 40, 100), "--json")
                .exits(1)
                .json()
                .path("run_id")
                .asText();
        stack.assay("runs", run).says("100 times larger", "--accept onAnomaly");
        stack.assay("retry", run, "--accept", "onAnomaly", "--reason", "cents from now on")
                .exits(0);
        stack.load("turnover", day(10, 40, 100)).exits(0);

        Path renamed = stack.write("data/turnover-renamed.csv", "ref,amout\nA,1\n");
        stack.assay("contract", "check", contract, renamed, "--strict").exits(1).says("amout", "sourceName");
    }

    @Test
    void aSnapshotWithAFooterAndARejectedUpdate() {
        apply("lockers", "snapshot", "name: ref, logicalType: string, primaryKey: true", AMOUNT);
        stack.load("lockers", day(1, 100, 1)).exits(0);
        stack.load("lockers", day(1, 70, 1).replace("1-5,25", "1-5,n/a") + "End of report\n")
                .exits(0)
                .says("lacks 30 of the table's keys", "1 key keeps an older row");
        assertThat(inbox.first("lockers", "batch.unusual")).contains("lacks 30");
        stack.assay("describe", "silver.lockers").exits(0).says("1 key keeps an older row");
    }
}
