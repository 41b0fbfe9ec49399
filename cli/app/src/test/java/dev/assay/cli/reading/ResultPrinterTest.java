package dev.assay.cli.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.cli.shell.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ResultPrinterTest {
    private static final String REPLY = """
            {"columns": [{"name": "=head", "type": "VARCHAR"}, {"name": "n", "type": "DOUBLE"}],
             "rows": [["=1+1", -1.5], ["@SUM(1,2)", "-inf"], ["-5", null]]}
            """;

    @Test
    void csvKeepsFormulasAsTextAndLeavesNumbersAlone() throws IOException {
        assertThat(printed(ResultFormat.CSV, false)).isEqualTo("'=head,n\n'=1+1,-1.5\n\"'@SUM(1,2)\",-inf\n-5,\n");
    }

    @Test
    void exactCsvAndTheOtherFormatsAlterNothing() throws IOException {
        assertThat(printed(ResultFormat.CSV, true)).isEqualTo("=head,n\n=1+1,-1.5\n\"@SUM(1,2)\",-inf\n-5,\n");
        assertThat(printed(ResultFormat.JSON, false) + printed(ResultFormat.TABLE, false))
                .doesNotContain("'");
    }

    private static String printed(ResultFormat format, boolean exact) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(out, new ByteArrayOutputStream(), false);
        new ResultPrinter(terminal, format, exact).print(new ByteArrayInputStream(REPLY.getBytes(UTF_8)));
        terminal.out().flush();
        return out.toString(UTF_8);
    }
}
