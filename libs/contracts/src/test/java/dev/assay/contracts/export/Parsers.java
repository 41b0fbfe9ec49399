package dev.assay.contracts.export;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.SchemaLoader;
import dev.assay.contracts.Published;
import dev.assay.contracts.diff.ContractDiff;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Json;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.yaml.snakeyaml.Yaml;

/** Other people's readers of the exported formats. */
final class Parsers {
    private static final SchemaRegistry SCHEMAS = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

    private Parsers() {}

    static void assertEveryExportIsRead(Contract contract, Path folder) throws IOException, SQLException {
        Contract back = ContractReader.read("exported.yaml", ExportFormat.ODCS.export(contract))
                .orThrow();
        assertThat(ContractDiff.between(contract, back).changes()).isEmpty();
        int datasets = contract.datasets().size();
        jsonSchema(ExportFormat.JSONSCHEMA.export(contract)).initializeValidators();
        org.apache.avro.Schema avro = avro(ExportFormat.AVRO.export(contract));
        assertThat(avro.isUnion() ? avro.getTypes() : List.of(avro)).hasSize(datasets);
        assertThat(protobuf(ExportFormat.PROTOBUF.export(contract), folder)
                        .protoFile("contract.proto")
                        .getTypes())
                .hasSizeGreaterThanOrEqualTo(datasets);
        assertThat(yaml(ExportFormat.DBT.export(contract)).get("models")).hasSize(datasets);
        try (Connection database = database(ExportFormat.SQL.export(contract))) {
            assertThat(answer(database, "SELECT count(*) FROM duckdb_tables()")).isEqualTo(String.valueOf(datasets));
        }
    }

    static JsonNode yaml(String text) {
        return Json.MAPPER.valueToTree(new Yaml().load(text));
    }

    static String answer(Connection database, String sql) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            assertThat(rows.next()).isTrue();
            return rows.getString(1);
        }
    }

    static void assertValidOdcs(String yaml) throws IOException {
        String version = yaml.startsWith("apiVersion: v3.2.0") ? "v3.2.0-draft" : "v3.1.0";
        Schema published =
                SCHEMAS.getSchema(Files.readString(Published.path("odcs/odcs-json-schema-" + version + ".json")));
        assertThat(published.validate(yaml(yaml))).isEmpty();
    }

    static Schema jsonSchema(String json) {
        Schema dialect = SCHEMAS.getSchema(SchemaLocation.of(SpecificationVersion.DRAFT_2020_12.getDialectId()));
        assertThat(dialect.validate(json, InputFormat.JSON)).isEmpty();
        return SCHEMAS.getSchema(json);
    }

    static org.apache.avro.Schema avro(String json) {
        return new org.apache.avro.Schema.Parser().parse(json);
    }

    static com.squareup.wire.schema.Schema protobuf(String proto, Path folder) throws IOException {
        Files.writeString(folder.resolve("contract.proto"), proto);
        SchemaLoader loader = new SchemaLoader(FileSystems.getDefault());
        loader.initRoots(List.of(Location.get(folder.toString())), List.of());
        return loader.loadSchema();
    }

    static Connection database(String ddl) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = connection.createStatement()) {
            statement.execute(ddl + "\nSELECT 1");
        }
        return connection;
    }
}
