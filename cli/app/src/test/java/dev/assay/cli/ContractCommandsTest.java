package dev.assay.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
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

class ContractCommandsTest {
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

    @Test
    void inferNamesItsOptionAndItsDraftReadsTheFile() throws IOException {
        String file = Files.writeString(folder.resolve("x.csv"), "id,town\n1,Köln\n", ISO_8859_1)
                .toString();
        assertThat(run("contract", "infer", file).text()).contains("line 2", "set --encoding");

        String draft = run("contract", "infer", file, "--encoding", "latin1").text();
        Path contract = Files.writeString(folder.resolve("x.yaml"), draft.substring(draft.indexOf("apiVersion")));

        assertThat(run("contract", "check", contract.toString(), file, "--strict")
                        .status())
                .isZero();
    }

    @Test
    void aRespeltValueIsReadButFailsAStrictCheck() throws IOException {
        String contract = Files.writeString(folder.resolve("t.yaml"), """
                apiVersion: v3.1.0
                id: t
                version: 1.0.0
                schema: [{name: t, properties: [{name: state, logicalType: string, logicalTypeOptions: {enum: [paid]}}]}]
                """).toString();
        String file =
                Files.writeString(folder.resolve("t.csv"), "state\nPaid\n").toString();

        Ran lenient = run("contract", "check", contract, file);

        assertThat(lenient.status()).isZero();
        assertThat(lenient.text()).contains("\"Paid\" as paid");
        assertThat(run("contract", "check", contract, file, "--strict").status())
                .isOne();
    }

    private record Ran(int status, String text) {}

    private String export(Path contract, Map<String, String> environment) {
        return run(environment, "contract", "export", contract.toString(), "--to", "sql")
                .text();
    }

    private Ran run(String... arguments) {
        return run(Map.of(), arguments);
    }

    private Ran run(Map<String, String> environment, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int status = new Assay(
                        new Shell(environment, folder, InputStream.nullInputStream(), new Terminal(out, out, false)))
                .run(arguments);
        return new Ran(status, out.toString(UTF_8));
    }
}
