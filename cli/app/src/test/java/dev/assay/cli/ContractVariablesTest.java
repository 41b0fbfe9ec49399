package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContractVariablesTest {
    @TempDir
    Path folder;

    @Test
    void aContractsVariablesComeFromTheCommandsEnvironment() throws IOException {
        Path contract = Files.writeString(folder.resolve("orders.yaml"), """
                apiVersion: v3.2.0
                id: orders
                version: 1.0.0
                schema: [{name: 'orders_${REGION}', properties: [{name: id, logicalType: string}]}]
                """);

        assertThat(export(contract, Map.of("REGION", "eu"))).contains("CREATE TABLE \"orders_eu\"");
        assertThat(export(contract, Map.of())).contains("orders.yaml:4: error: The variable REGION has no value");
    }

    private String export(Path contract, Map<String, String> environment) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new Assay(new Shell(environment, folder, InputStream.nullInputStream(), new Terminal(out, out, false)))
                .run("contract", "export", contract.toString(), "--to", "sql");
        return out.toString(UTF_8);
    }
}
