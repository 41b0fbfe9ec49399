package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

@OnSharedStack
class FormatsIT {
    private static void apply(String dataset, String version, String settings) {
        String contract = Stack.contract(
                dataset,
                version,
                "status: active",
                "name: town, logicalType: string, primaryKey: true",
                "name: people, logicalType: integer");
        stack.write(dataset + "/contracts/c.yaml", contract + "    customProperties: [" + settings + "]\n");
        stack.assay("apply", stack.folder.resolve(dataset)).exits(0);
    }

    @Test
    void oneBatchMayMixFormatsAndTheRunSaysWhatWasDetected() throws SQLException {
        apply("mixed", "1.0.0", "");
        Path parquet = stack.folder.resolve("towns.bin");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute("COPY (SELECT 'a' AS town, 1 AS people) TO '" + parquet + "' (FORMAT parquet)");
        }
        Path json = stack.write("towns.txt", "[{\"town\": \"b\", \"people\": 2.000}]");
        Path csv = stack.write("towns.csv", "Towns\nTown;People\nc;3.000\nd;4.000.000\n");

        stack.assay("load", "mixed", parquet, json, csv)
                .exits(0)
                .says("towns.bin: Parquet", "towns.txt: JSON", "delimiter ;", "points between thousands in people");
        assertThat(stack.rows("SELECT people FROM silver.mixed ORDER BY town"))
                .containsExactly("1", "2", "3000", "4000000");
    }

    @Test
    void aFileInDoubtIsKeptAndReadOnceTheContractSettlesIt() throws IOException {
        apply("doubted", "1.0.0", "");
        Path file = Files.write(
                stack.folder.resolve("doubted.csv"),
                "town;people\nPlzeň;181.000\n".getBytes(Charset.forName("windows-1250")));
        String encoding = "{property: encoding, value: windows-1250}";

        String refused = stack.assay("load", "doubted", file, "--json")
                .exits(2)
                .says("`encoding`")
                .json()
                .path("run_id")
                .asText();
        apply("doubted", "1.1.0", encoding);
        String blocked = stack.assay("retry", refused, "--json")
                .exits(1)
                .says("`decimalSeparator`")
                .json()
                .path("run_id")
                .asText();
        apply("doubted", "1.2.0", encoding + ", {property: decimalSeparator, value: ','}");
        stack.assay("retry", blocked).exits(0);

        assertThat(stack.rows("SELECT town, people FROM silver.doubted")).containsExactly("Plzeň,181000");
    }
}
