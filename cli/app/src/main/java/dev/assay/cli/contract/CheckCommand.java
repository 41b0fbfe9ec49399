package dev.assay.cli.contract;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.cli.authoring.ContractFiles;
import dev.assay.cli.runs.RunText;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.UserFiles;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReading;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.ingest.bronze.BronzeTables;
import dev.assay.sandbox.TrialLake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Give files the verdict that `load` would; exit 1 if they would be blocked.")
final class CheckCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "CONTRACT", description = "The contract's file.")
    Path contractFile;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "Files in any format that `load` takes, checked as one batch.")
    List<Path> files;

    @Option(
            names = "--dataset",
            paramLabel = "NAME",
            description = "Which of the contract's datasets, if it has several.")
    @Nullable
    String datasetName;

    @Option(
            names = "--strict",
            description =
                    "Also exit 1 for any rejected row, even within the budget; for a listed value in another case or with spaces;"
                            + " and for a column that may have been renamed: one is missing while another is new.")
    boolean strict;

    private record Checked(@JsonUnwrapped Verdict verdict, List<BronzeBatch.Source> files) {}

    @Override
    public Integer call() throws IOException {
        ContractReading reading = ContractFiles.read(shell(), contractFile);
        Contract contract = reading.orThrow();
        reading.findings().stream()
                .filter(finding -> finding.severity() == Finding.Severity.NOT_ENFORCED)
                .forEach(finding -> terminal().note(finding.toString()));
        try (TrialLake lake = new TrialLake()) {
            List<BronzeTables.Original> originals = new ArrayList<>();
            for (Path file : files) {
                originals.add(lake.original(UserFiles.name(file), UserFiles.readable(file)));
            }
            TrialLake.Trial trial = lake.check(dataset(contract), contract.version(), originals);
            Verdict verdict = trial.verdict();
            terminal().result(new Checked(verdict, trial.bronze().files()), () -> text(trial));
            return verdict.blocked() || (strict && isFlawed(verdict)) ? SAID_NO : DONE;
        }
    }

    private static boolean isFlawed(Verdict verdict) {
        return verdict.rows().rejected() > 0
                || verdict.checks().stream().anyMatch(check -> check.name().equals(Check.RESPELT_VALUES))
                || !(verdict.missingColumns().isEmpty() || verdict.newColumns().isEmpty());
    }

    private Dataset dataset(Contract contract) {
        Optional<Dataset> only = contract.datasets().stream()
                .filter(each -> contract.datasets().size() == 1)
                .findFirst();
        String stem = UserFiles.name(files.get(0)).replaceFirst("\\..*", "").toLowerCase(Locale.ROOT);
        return (datasetName == null ? only.or(() -> contract.dataset(stem)) : contract.dataset(datasetName))
                .orElseThrow(() -> new AssayException(
                        ErrorCode.UNKNOWN_DATASET,
                        "Say with --dataset which of "
                                + contract.datasets().stream()
                                        .map(Dataset::name)
                                        .toList() + " the file is."));
    }

    private static List<String> text(TrialLake.Trial trial) {
        Verdict verdict = trial.verdict();
        List<String> lines = new ArrayList<>();
        lines.add(
                verdict.blocked()
                        ? "would be blocked  " + verdict.dataset() + ": " + verdict.blockedBecause()
                        : "would be published  " + verdict.dataset());
        lines.add("  " + RunText.counts(verdict.rows()));
        lines.addAll(RunText.rejections(verdict.rejections()));
        lines.addAll(RunText.columns(verdict));
        lines.addAll(RunText.checks(verdict.blocked() ? verdict.furtherStops() : verdict.checks()));
        lines.addAll(RunText.notes(trial.bronze()));
        return lines;
    }
}
