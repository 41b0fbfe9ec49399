package dev.assay.cli.reading;

import dev.assay.api.query.QueryRequest;
import dev.assay.cli.shell.Subcommand;
import dev.assay.contracts.read.ContractReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Run one SELECT, in DuckDB's SQL, over the published tables.")
public final class QueryCommand extends Subcommand {
    @Parameters(
            paramLabel = "SQL",
            description = "Such as \"SELECT * FROM gold.daily_revenue\"; - reads it from standard input.")
    String sql;

    @Option(
            names = "--as-of",
            paramLabel = "TIME",
            description = "Read each table as it was published then, such as 2026-08-21T09:30:00Z.")
    @Nullable
    String asOf;

    @Option(names = "--env", paramLabel = "NAME", description = "Read this environment's tables, over production's.")
    @Nullable
    String env;

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    public Integer call() throws IOException {
        String select = sql.equals("-") ? ContractReader.decode(shell().in().readAllBytes()) : sql;
        QueryRequest query = new QueryRequest(select, asOf == null ? null : PointInTime.parse(asOf), env);
        format.give(terminal(), api(), query);
        return DONE;
    }
}
