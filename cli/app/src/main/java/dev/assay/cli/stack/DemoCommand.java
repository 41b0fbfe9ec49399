package dev.assay.cli.stack;

import dev.assay.api.runs.Run;
import dev.assay.cli.project.ApplyCommand;
import dev.assay.cli.reading.ResultFormat;
import dev.assay.cli.reading.ResultPrinter;
import dev.assay.cli.runs.Loader;
import dev.assay.cli.runs.RunText;
import dev.assay.cli.runs.RunWatch;
import dev.assay.cli.runs.RunsCommand;
import dev.assay.cli.shell.DatasetArgument;
import dev.assay.cli.shell.Subcommand;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "demo", description = "Start the local stack and run examples/shop from CSV to gold.")
public final class DemoCommand extends Subcommand {
    private static final String ROW_COUNTS = """
            SELECT (SELECT count(*) FROM bronze.orders) AS bronze, (SELECT count(*) FROM silver.orders) AS silver, \
            (SELECT count(*) FROM quarantine.orders) AS quarantine""";

    private final List<Run> loads = new ArrayList<>();

    private record Demo(StatusView stack, List<Run> loads) {}

    @Override
    public Integer call() {
        if (shell().remote().isPresent()) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "The demo runs on the local stack. Unset ASSAY_URL.");
        }
        StatusView stack = UpCommand.up(shell());
        Path shop = shell().installation().resolve("examples/shop");

        tell("A contract and one SQL file are the whole project.", "apply examples/shop");
        ApplyCommand.apply(shell(), shop);

        load(
                shop,
                "orders-1.csv",
                "The first batch has a repeated order, one with no customer and one with a bad amount.");
        show("Bronze keeps all that arrived; silver has what passed; quarantine has the rest.", ROW_COUNTS);
        show(
                "Each rejected row keeps its reasons.",
                "SELECT _row, order_id, _reasons FROM quarantine.orders ORDER BY _row");
        load(shop, "orders-1.csv", "The same file again changes nothing.");
        load(shop, "orders-2.csv", "The second batch corrects one order and adds another.");
        show("Silver holds each order once, as it stands now.", "SELECT * FROM silver.orders ORDER BY order_id");
        show("Gold has followed.", "SELECT * FROM gold.daily_revenue");

        terminal().text(List.of(""));
        terminal().result(new Demo(stack, loads), stack::links);
        terminal()
                .text(
                        List.of(
                                "",
                                "The stack is still running; `assay down` stops it. `assay init DIR` starts a project of your own."));
        return loads.stream().mapToInt(RunWatch::exitStatus).max().orElse(DONE);
    }

    private void load(Path shop, String file, String story) {
        tell(story, "load orders examples/shop/data/" + file);
        Run run = new Loader(shell())
                .load(
                        DatasetArgument.parse("orders"),
                        List.of(shop.resolve("data").resolve(file)),
                        new Loader.Options(null, false, true));
        terminal().text(RunText.of(run));
        RunsCommand.finish(terminal(), run);
        loads.add(run);
    }

    private void show(String story, String sql) {
        if (!terminal().printsJson()) {
            tell(story, "query '" + sql + "'");
            new ResultPrinter(terminal(), ResultFormat.TABLE, false).print(api(), sql);
        }
    }

    private void tell(String story, String command) {
        terminal().text(List.of("", "# " + story, "$ assay " + command));
    }
}
