package dev.assay.cli.reading;

import dev.assay.cli.shell.Subcommand;
import dev.assay.contracts.read.ContractReader;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Run one SELECT, in DuckDB's SQL, over the published tables.")
public final class QueryCommand extends Subcommand {
    @Parameters(
            paramLabel = "SQL",
            description = "Such as \"SELECT * FROM gold.daily_revenue\"; - reads it from standard input.")
    String sql;

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    public Integer call() throws IOException {
        String select = sql.equals("-") ? ContractReader.decode(shell().in().readAllBytes()) : sql;
        format.printer(terminal()).print(api(), select);
        return DONE;
    }
}
