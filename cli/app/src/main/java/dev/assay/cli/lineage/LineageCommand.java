package dev.assay.cli.lineage;

import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.lineage.LineageGraph.Direction;
import dev.assay.api.lineage.Provenance;
import dev.assay.cli.shell.Subcommand;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "lineage",
        description = "Show where a table, a column, a version or a row comes from, or where it goes.")
public final class LineageCommand extends Subcommand {
    enum Format {
        TREE,
        JSON,
        MERMAID
    }

    @Parameters(
            arity = "0..1",
            paramLabel = "TABLE[.COLUMN]",
            description = "Such as gold.daily_revenue.revenue. With none, every table.")
    @Nullable
    String target;

    @Option(names = "--upstream", description = "Back to the sources (the default).")
    boolean upstream;

    @Option(names = "--downstream", description = "On to the consumers.")
    boolean downstream;

    @Option(names = "--direct", description = "Follow only values, not what filters, joins, groups or orders them.")
    boolean direct;

    @Option(names = "--format", paramLabel = "tree|json|mermaid", description = "How to print it (tree).")
    Format format = Format.TREE;

    @Option(
            names = "--version",
            paramLabel = "N|latest",
            description = "The snapshots, batches and contract versions that this version was made from.")
    @Nullable
    String version;

    @Option(
            names = "--where",
            paramLabel = "CONDITION",
            description = "The file and row that each matching row of a dataset's table came from.")
    @Nullable
    String where;

    @Override
    public Integer call() {
        if (format == Format.JSON) {
            terminal().printJson(true);
        }
        if (version != null && where != null) {
            throw wrongCall("Give either --version or --where.");
        } else if (version != null) {
            Provenance provenance = api().lineage().provenance(table("--version"), segment(version));
            print(provenance, ProvenanceGraph.of(provenance), Direction.UPSTREAM);
        } else if (where != null) {
            if (format == Format.MERMAID) {
                throw wrongCall("--where prints a list, not a graph. Leave out --format mermaid.");
            }
            new RowOrigins(api(), terminal()).print(table("--where"), where);
        } else if (target == null) {
            LineageGraph graph = api().lineage().everyTable();
            print(graph, graph, Direction.DOWNSTREAM);
        } else {
            Direction direction = !downstream ? Direction.UPSTREAM : upstream ? Direction.BOTH : Direction.DOWNSTREAM;
            LineageGraph graph = api().lineage().around(segment(target), direction, direct);
            print(graph, graph, direction);
        }
        return DONE;
    }

    private void print(Object result, LineageGraph graph, Direction direction) {
        terminal()
                .result(result, () -> format == Format.MERMAID ? Mermaid.of(graph) : LineageTree.of(graph, direction));
    }

    private TableName table(String option) {
        if (target == null || target.split("\\.", 3).length == 3) {
            throw wrongCall(option + " is about a table: name one, with no column, as in silver.orders.");
        }
        if (downstream) {
            throw wrongCall(option + " looks upstream only. Leave out --downstream.");
        }
        return TableName.parse(target);
    }

    /** A URL's path would lose an empty segment, and one of dots. */
    private static String segment(String text) {
        if (text.matches("\\.*")) {
            throw wrongCall("\"" + text + "\" names nothing. See `assay lineage --help`.");
        }
        return text;
    }

    private static AssayException wrongCall(String message) {
        return new AssayException(ErrorCode.BAD_REQUEST, message);
    }
}
