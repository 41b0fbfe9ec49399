package dev.assay.cli.runs;

import dev.assay.api.maintenance.Verification;
import dev.assay.api.maintenance.Verification.Status;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.Terminal;
import dev.assay.cli.shell.TextTable;
import dev.assay.core.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description =
                "Check that files are whole, that tables equal their rebuilds, and copies in PostgreSQL their tables; exit 1 if not. It changes nothing.")
public final class VerifyCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "TABLE", description = "Only this table, such as silver.orders.")
    @Nullable
    String table;

    @Override
    public Integer call() {
        List<Verification> found = new Verifier(shell()).verify(table);
        terminal().result(found, () -> lines(found));
        return found.stream().anyMatch(Verification::failed) ? SAID_NO : DONE;
    }

    public static List<String> lines(List<Verification> found) {
        if (found.isEmpty()) {
            return List.of("Nothing is stored that could be verified.");
        }
        TextTable text = TextTable.headed("table", "files", "rows", "copy");
        found.stream()
                .map(Verification::table)
                .distinct()
                .sorted()
                .forEach(table -> text.add(Stream.concat(
                                Stream.of(table.toString()),
                                Stream.of(Verification.Subject.values()).map(subject -> status(found, table, subject)))
                        .toArray()));
        List<String> lines = new ArrayList<>(text.lines());
        found.stream()
                .filter(each -> each.detail() != null)
                .forEach(each -> lines.add(each.status().label() + "  "
                        + (each.subject() == Verification.Subject.COPY ? "the copy of " : "") + each.table() + ": "
                        + each.detail()));
        found.stream()
                .filter(Verification::failed)
                .flatMap(each -> Stream.ofNullable(each.mend()))
                .distinct()
                .forEach(command -> lines.add("To mend it: " + command));
        long skipped =
                found.stream().filter(each -> each.status() == Status.SKIPPED).count();
        if (found.stream().noneMatch(Verification::failed)) {
            lines.add("Nothing differs"
                    + (skipped == 0 ? "." : ", with " + Terminal.count(skipped, "comparison") + " skipped."));
        }
        return lines;
    }

    private static String status(List<Verification> found, TableName table, Verification.Subject subject) {
        return found.stream()
                .filter(each -> each.table().equals(table) && each.subject() == subject)
                .map(each -> each.status().label())
                .findFirst()
                .orElse("");
    }
}
