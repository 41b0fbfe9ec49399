package dev.assay.cli.reading;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.api.query.TableDescription;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.TextTable;
import dev.assay.core.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "describe",
        description = "Show a table's columns, size, versions and Iceberg metadata file, or list the tables.")
public final class DescribeCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "TABLE", description = "Such as silver.orders.")
    @Nullable
    String table;

    @Option(
            names = "--versions",
            paramLabel = "N",
            defaultValue = "10",
            description = "How many versions to list (10).")
    int versions;

    @Override
    public Integer call() {
        if (table == null) {
            List<TableDescription> tables = api().tables().list().stream()
                    .sorted(Comparator.comparing(TableDescription::table))
                    .toList();
            terminal().result(tables, () -> list(tables));
        } else {
            TableName name = TableName.parse(table);
            TableDescription described = api().tables().describe(name);
            TableLife life = TableLife.of(described, versions, api(), terminal());
            terminal().result(life, () -> details(described));
            terminal().text(life.lines());
        }
        return DONE;
    }

    private static List<String> list(List<TableDescription> tables) {
        if (tables.isEmpty()) {
            return List.of("No tables yet. `assay init DIR` makes a project, and `assay apply DIR` its tables.");
        }
        TextTable text = new TextTable(Set.of(2)).add("table", "alias", "rows", "published", "contract");
        tables.forEach(each -> text.add(
                each.table(),
                each.alias(),
                each.view() ? "view" : count(each.rows()),
                each.publishedAt(),
                contract(each)));
        return text.lines();
    }

    private static List<String> details(TableDescription table) {
        TextTable facts =
                TextTable.headed("table", table.table() + (table.alias() == null ? "" : ", also " + table.alias()));
        if (table.description() != null) {
            facts.add("description", inOneLine(table.description()));
        }
        if (table.contract() != null) {
            facts.add("contract", contract(table));
        }
        facts.add("rows", count(table.rows()));
        if (!table.partitionBy().isEmpty()) {
            facts.add("partitions", String.join(", ", table.partitionBy()));
        }
        if (table.view()) {
            facts.add("view", "it stores nothing, and is computed when it is read");
        } else {
            facts.add("published", Objects.<Object>requireNonNullElse(table.publishedAt(), "never"))
                    .add(
                            "metadata",
                            Objects.requireNonNullElse(table.metadataLocation(), "none: it has not been built"));
        }
        boolean described = table.columns().stream().anyMatch(column -> column.description() != null);
        TextTable columns = TextTable.headed("column", "type", described ? "description" : "");
        table.columns().forEach(column -> columns.add(column.name(), column.type(), inOneLine(column.description())));
        List<String> lines = new ArrayList<>(facts.lines());
        lines.add("");
        lines.addAll(columns.lines());
        return lines;
    }

    /** Prose is wrapped in its file, and reads better without those breaks than with them spelt out. */
    private static String inOneLine(@Nullable String description) {
        return description == null ? "" : description.replaceAll("\\s*\\n\\s*", " ");
    }

    private static String contract(TableDescription table) {
        return table.contract() == null
                ? ""
                : table.contract() + " " + table.contractVersion() + ", "
                        + table.state().label();
    }
}
