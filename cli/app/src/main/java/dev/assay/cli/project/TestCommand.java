package dev.assay.cli.project;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.api.registry.Project;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.TextTable;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.core.Json;
import dev.assay.sandbox.modeltests.CaseResult;
import dev.assay.sandbox.modeltests.CaseResult.Difference;
import dev.assay.sandbox.modeltests.ModelTests;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "test", description = "Run the models on the rows that tests/*.yaml give. It needs no stack.")
public final class TestCommand extends Subcommand {
    private static final int LISTED_ROWS = 40;

    @Parameters(paramLabel = "DIR", defaultValue = ".", description = "The project's folder (.).")
    Path folder;

    @Mixin
    SelectOption select = new SelectOption();

    @Override
    public Integer call() throws IOException {
        Project project = ProjectFolder.read(shell(), folder);
        if (project.files().stream().noneMatch(ModelTests::isTest)) {
            throw new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    folder + " has no tests/*.yaml. The project that `assay init DIR` makes has one to start from.");
        }
        ModelTests tests = ModelTests.run(
                select.on(SeedFile.withContracts(project, folder)),
                result -> terminal().text(lines(result)));
        terminal().result(tests, () -> summary(tests));
        return tests.passed() ? DONE : SAID_NO;
    }

    private static List<String> lines(CaseResult result) {
        List<String> lines = new ArrayList<>();
        lines.add("%-6s  %s: %s  (%s:%s)"
                .formatted(result.status().label(), result.model(), result.name(), result.file(), result.line()));
        result.errors().forEach(error -> lines.add("  " + error));
        if (!result.differences().isEmpty()) {
            TextTable table = new TextTable(Set.of()).add(row("", result.columns().stream(), ""));
            result.differences().stream()
                    .limit(LISTED_ROWS)
                    .forEach(each -> table.add(row(
                            each.kind() == CaseResult.Kind.MISSING ? "-" : "+",
                            each.cells().stream().map(TestCommand::shown),
                            note(each))));
            lines.addAll(table.lines("  "));
        }
        if (result.differences().size() > LISTED_ROWS) {
            lines.add("  and " + count(result.differences().size() - LISTED_ROWS) + " more, which --json shows");
        }
        return lines;
    }

    private static Object[] row(String sign, Stream<String> cells, String note) {
        return Stream.concat(Stream.concat(Stream.of(sign), cells), Stream.of(note))
                .toArray();
    }

    private static String note(Difference row) {
        return (row.kind() == CaseResult.Kind.MISSING ? "expected" : "returned")
                + (row.position() == null ? "" : " as row " + row.position())
                + (row.line() == null ? "" : ", line " + row.line());
    }

    /** In quotes where two values would otherwise look alike. */
    private static String shown(@Nullable String cell) {
        if (cell == null) {
            return "NULL";
        }
        return cell.matches("(?s)|NULL|[\\h\\v\"].*|.*[\\h\\v]") ? Json.write(cell) : cell;
    }

    private static List<String> summary(ModelTests tests) {
        long passed = tests.cases().stream()
                .filter(each -> each.status() == CaseResult.Status.PASSED)
                .count();
        long brokenFiles =
                tests.findings().stream().map(Finding::file).distinct().count();
        List<String> lines =
                new ArrayList<>(tests.findings().stream().map(Finding::toString).toList());
        lines.add(count(passed) + " of " + count(tests.cases().size(), "case") + " passed"
                + (brokenFiles == 0 ? "." : "; " + count(brokenFiles, "file") + " could not be used."));
        return lines;
    }
}
