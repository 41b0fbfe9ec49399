package dev.assay.silver;

import dev.assay.api.checks.Check;
import dev.assay.core.ColumnNames;
import dev.assay.engine.Inspector;
import dev.assay.tables.TableTransaction;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Types.NestedField;

/** Under the same contract a rebuild moves no row, unless this release reads a cell otherwise than the one before. */
record MovedRows(Attempt attempt) {

    /** For a staged rebuild. */
    Optional<Check> check() {
        return find().map(moved -> Gate.warning(
                Check.MOVED_ROWS,
                "the same rows in quarantine",
                String.format(
                        Locale.ROOT,
                        "rows are judged otherwise than before: %,d went into the quarantine, and %,d came out of it",
                        moved.missing(),
                        moved.extra())));
    }

    Optional<Inspector.Difference> find() {
        TableTransaction quarantine = attempt.quarantine;
        if (quarantine.base().isEmpty() || !attempt.damagedRejects().isEmpty()) {
            return Optional.empty();
        }
        Set<String> cells = quarantine.schema().columns().stream()
                .map(NestedField::name)
                .filter(name -> !List.of(ColumnNames.BATCH_ID, ColumnNames.ROW).contains(name))
                .collect(Collectors.toSet());
        return attempt.engine
                .inspector(attempt.order.cancellation())
                .compare(quarantine.baseFiles(), quarantine.candidateFiles(), cells, Inspector.Floats.EXACT);
    }
}
