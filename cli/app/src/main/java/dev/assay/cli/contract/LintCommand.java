package dev.assay.cli.contract;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.cli.shell.Subcommand;
import dev.assay.core.Finding;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "lint", description = "Report every problem in contracts, and what Assay would not enforce.")
final class LintCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = "In ODCS or the Data Contract Specification.")
    List<Path> files;

    private record Linted(boolean valid, List<Finding> findings) {}

    @Override
    public Integer call() {
        List<Finding> findings = files.stream()
                .flatMap(file -> ContractFiles.read(shell(), file).findings().stream())
                .toList();
        long errors = findings.stream().filter(Finding::refuses).count();
        String summary = count(files.size(), "contract") + ": " + count(errors, "error") + ", "
                + count(findings.size() - errors, "other finding") + ".";
        terminal()
                .result(
                        new Linted(errors == 0, findings),
                        () -> Stream.concat(findings.stream().map(Finding::toString), Stream.of(summary))
                                .toList());
        return errors == 0 ? DONE : SAID_NO;
    }
}
