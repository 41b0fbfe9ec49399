package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Folders;
import dev.assay.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Other people's real files. */
@OnSharedStack
class PublicDataIT {
    @Test
    void ourAirportsRunways() {
        Path runways = Needs.publicData("ourairports/2026-08-22/runways.csv");
        Path project = stack.project(
                "runways",
                "name: id, logicalType: integer, primaryKey: true",
                "name: airport_ident, logicalType: string, required: true",
                "name: length_ft, logicalType: integer, logicalTypeOptions: {minimum: 1}",
                "name: width_ft, logicalType: integer, logicalTypeOptions: {minimum: 1}",
                "name: closed, logicalType: integer, required: true",
                "name: le_latitude_deg, logicalType: number",
                "name: le_longitude_deg, logicalType: number",
                "name: le_heading_degT, logicalType: number");
        stack.write(
                "runways/gold/runway_lengths.sql",
                "SELECT closed, count(*) AS runways, sum(length_ft) AS feet FROM silver.runways GROUP BY closed");
        stack.assay("apply", project).exits(0);

        stack.assay("load", "runways", runways).exits(0).says("48,184 rows read: 48,174 inserted, 10 rejected");
        assertThat(stack.rows("FROM gold.runway_lengths ORDER BY closed"))
                .containsExactly("0,47113,149413657", "1,1061,4332880");
    }

    @Test
    void twoDumpsOfRunwaysAsSnapshots() throws IOException {
        Path older = Needs.publicData("ourairports/2025-08-22/runways.csv");
        String[] columns = Stream.of(
                        Files.readAllLines(older).get(0).replace("\"", "").split(","))
                .map(name -> "name: " + name + ", logicalType: string, primaryKey: " + name.equals("id"))
                .toArray(String[]::new);
        stack.write(
                "dumps/contracts/runway_dumps.yaml",
                Stack.contract("runway_dumps", "1.0.0", "status: active", columns)
                        .replace(
                                "    properties:",
                                "    customProperties: [{property: loadMode, value: snapshot}]\n    properties:"));
        stack.assay("apply", stack.folder.resolve("dumps")).exits(0);
        stack.assay("load", "runway_dumps", older).exits(0).says("47,051 inserted");
        stack.assay("load", "runway_dumps", Needs.publicData("ourairports/2026-08-22/runways.csv"))
                .exits(0)
                .says("1,135 inserted, 5,483 updated, 41,566 unchanged; 2 keys removed");
    }

    @Test
    void theJaffleShopFromInferredContracts() {
        Path shop = Needs.publicData("jaffle-shop");
        List<String> datasets = List.of("raw_customers", "raw_orders", "raw_payments");
        for (String name : datasets) {
            stack.write(
                    "jaffle/contracts/" + name + ".yaml",
                    stack.assay("contract", "infer", shop.resolve(name + ".csv"))
                            .exits(0)
                            .out());
        }
        stack.write("jaffle/gold/paid_by_status.sql", """
                SELECT o.status, sum(p.amount) AS amount
                FROM silver.raw_payments p JOIN silver.raw_orders o ON o.id = p.order_id
                JOIN silver.raw_customers c ON c.id = o.user_id
                GROUP BY o.status""");
        stack.assay("apply", stack.folder.resolve("jaffle")).exits(0);

        assertThat(datasets.stream()
                        .map(name -> stack.assay("load", name, shop.resolve(name + ".csv"), "--json")
                                .exits(0)
                                .json()
                                .at("/models/0/status")
                                .asText()))
                .containsExactly("waiting", "waiting", "built");
        assertThat(stack.rows("FROM gold.paid_by_status ORDER BY status"))
                .containsExactly(
                        "completed,110300", "placed,28400", "return_pending,3800", "returned,4900", "shipped,19800");
    }

    @Test
    void csvSpectrumReadsAsItsJson() throws IOException {
        Path spectrum = Needs.publicData("csv-spectrum");
        stack.assay(
                        "apply",
                        stack.project(
                                "spectrum",
                                "name: a, logicalType: string",
                                "name: zip, logicalType: string",
                                "name: val, logicalType: string"))
                .exits(0);
        List<Path> files = Folders.children(spectrum.resolve("csvs"));
        // The files have nothing in common, but for some that are twins.
        String run = stack.assay(Stream.concat(Stream.of("load", "--json", "spectrum"), files.stream())
                        .toArray())
                .exits(1)
                .json()
                .path("run_id")
                .asText();
        stack.assay("retry", run, "--accept", "onMissingColumn", "--accept", "repeatedFile", "--reason", "samples")
                .exits(0);

        assertThat(files).hasSize(11);
        for (Path file : files) {
            String name = file.getFileName().toString();
            JsonNode expected = Json.read(
                    Files.readString(spectrum.resolve("json").resolve(name.replace(".csv", ".json"))), JsonNode.class);
            List<String> columns = expected.get(0).properties().stream()
                    .map(cell -> '"' + cell.getKey() + '"')
                    .toList();
            String sql = "SELECT " + String.join(", ", columns) + " FROM bronze.spectrum WHERE _source = '" + name
                    + "' ORDER BY _row";
            assertThat(stack.assay("query", "--json", sql).exits(0).json())
                    .as(name)
                    .isEqualTo(expected);
        }
    }

    @Test
    void regionsKeepNamibiaAndTheirLeadingZeros() {
        Path regions = Needs.publicData("ourairports/2026-08-22/regions.csv");
        Path countries = regions.resolveSibling("countries.csv");
        loadAsInferred("regions", regions).says("3,987 inserted");
        loadAsInferred("countries", countries).says("249 inserted");

        assertThat(stack.rows(
                        "SELECT count(*) FROM silver.regions r JOIN silver.countries c ON r.iso_country = c.code"))
                .containsExactly("3987");
        assertThat(stack.rows("SELECT name FROM silver.countries WHERE code = 'NA'"))
                .containsExactly("Namibia");
        assertThat(stack.rows("SELECT local_code FROM silver.regions WHERE code = 'AD-02'"))
                .containsExactly("02");
    }

    @Test
    void theWorkbookKeepsItsRepeatedRowsAndHasDates() {
        loadAsInferred("equipment", Needs.publicData("workbooks/ne_1033_data.xlsx"))
                .says("1,036 inserted");

        assertThat(stack.rows(
                        "SELECT count(*) FROM (SELECT DISTINCT * EXCLUDE (_batch_id, _row) FROM silver.equipment)"))
                .containsExactly(String.valueOf(1036 - 875));
        assertThat(stack.rows(
                        "SELECT * EXCLUDE (_batch_id, _row), typeof(ship_date) FROM silver.equipment WHERE _row = 1"))
                .containsExactly(
                        "NE,ADAMS,31001,1005-00-589-1271,\"RIFLE,7.62 MILLIMETER\",1,Each,138.00,138.00,2008-07-11,10,WEAPONS,1005,\"Guns, through 30 mm\",DATE");
    }

    private static Result loadAsInferred(String dataset, Path file) {
        stack.write(
                "inferred-" + dataset + "/contracts/c.yaml",
                stack.assay("contract", "infer", file, "--name", dataset)
                        .exits(0)
                        .out());
        stack.assay("apply", stack.folder.resolve("inferred-" + dataset)).exits(0);
        return stack.assay("load", dataset, file).exits(0);
    }
}
