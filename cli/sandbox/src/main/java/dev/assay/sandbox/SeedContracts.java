package dev.assay.sandbox;

import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.SeedState;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.Project;
import dev.assay.contracts.export.ExportFormat;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ContractDraft;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.contracts.model.ReadSettings;
import dev.assay.contracts.model.Version;
import dev.assay.contracts.model.Wording;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.formats.values.Reasons;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The contracts of seeds that have none. Each names its file's hash, so that it is inferred only when that changes. */
public final class SeedContracts {
    private SeedContracts() {}

    public static String pathOf(String dataset) {
        return "contracts/" + dataset + SeedState.INFERRED;
    }

    /**
     * @param path the seed's, within its project
     * @param earlier its last contract, whose types a file with no rows keeps
     */
    public static Project.File infer(String dataset, String path, Path file, String sha256, Optional<Dataset> earlier)
            throws IOException {
        TrialLake.Draft draft;
        try (TrialLake lake = new TrialLake()) {
            draft = lake.infer(dataset, lake.original(path, file), ReadSettings.DEFAULTS);
        }
        Dataset found = draft.contract().datasets().get(0);
        if (!found.name().equals(dataset)) {
            throw refusal(path, "A dataset cannot be named " + dataset + ". Name the file " + found.name() + ".");
        }
        for (Rejection obstacle : draft.obstacles()) {
            // With its column left as text, a row of totals would be loaded as data.
            if (obstacle.column() == null || obstacle.reason().equals(Reasons.TOTALS)) {
                throw refusal(
                        path,
                        obstacle.reason() + "; e.g. " + obstacle.evidence()
                                + ". Mend the file, or give it a contract that says how to read it.");
            }
        }
        return new Project.File(
                pathOf(dataset),
                ExportFormat.ODCS.export(ContractDraft.ofAll(
                        dataset,
                        List.of(lossless(
                                found, earlier.filter(any -> draft.bronze().rows() == 0), sha256)))));
    }

    /** Whether the file would be published under this contract, with every row and every declared column. */
    public static boolean fits(Path file, Dataset dataset, Version version) throws IOException {
        try (TrialLake lake = new TrialLake()) {
            Verdict verdict = lake.check(dataset, version, List.of(lake.original(file.toString(), file)))
                    .verdict();
            return verdict.accepted()
                    && verdict.rejections().isEmpty()
                    && verdict.missingColumns().isEmpty();
        } catch (AssayException e) {
            if (e.code() != ErrorCode.FILE_UNREADABLE) {
                throw e;
            }
            return false;
        }
    }

    /** No key merges rows. Nothing is required, since the last seed's rows must meet the next one's contract. */
    private static Dataset lossless(Dataset found, Optional<Dataset> typed, String sha256) {
        return new Dataset(
                found.name(),
                found.columns().stream()
                        .map(column ->
                                typed.flatMap(old -> old.column(column.name())).orElse(column))
                        .map(column -> Column.of(column.name(), column.type(), false))
                        .toList(),
                List.of(),
                LoadSettings.defaults(LoadSettings.Mode.APPEND).losingNoRow(),
                found.read(),
                found.table(),
                List.of(),
                List.of(),
                new Wording(null, "Inferred from the seed with the SHA-256 " + sha256, null, List.of(), false));
    }

    private static AssayException refusal(String path, String why) {
        return new AssayException(
                ErrorCode.PROJECT_REFUSED, Finding.error(path, 0, why).toString());
    }
}
