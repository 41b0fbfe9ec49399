package dev.assay.quality;

import dev.assay.api.registry.Model.View;
import dev.assay.core.TableName;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A table as it would be if it were published, and what its rules may compare it with.
 *
 * @param previous its last published version
 * @param others gives a stored table by the name that a rule uses for it, or throws an AssayException that says why not
 */
public record Candidate(
        PlannedFiles rows,
        Optional<PlannedFiles> previous,
        Function<TableName, PlannedFiles> others,
        List<View> views) {

    public static Candidate of(
            TableTransaction transaction, Function<TableName, PlannedFiles> others, List<View> views) {
        return new Candidate(
                transaction.candidateFiles(),
                transaction.base().filter(base -> base.snapshotId().isPresent()).map(TableVersion::files),
                others,
                views);
    }
}
