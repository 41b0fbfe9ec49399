package dev.assay.lakehouse.silver;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings.OnNewColumn;
import dev.assay.core.ColumnNames;
import dev.assay.core.Suggestions;
import dev.assay.lakehouse.engine.CheckedRows;
import dev.assay.lakehouse.values.SourceColumns;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Decides whether a batch as a whole may go on to silver, and words the verdict. */
final class Gate {
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);
    private static final int LISTED_COLUMNS = 12;

    private final LiveMajor major;
    private final Dataset dataset;
    private final BronzeBatch batch;
    private final String runId;
    private final List<String> newColumns;
    private final List<Column> absent;

    Gate(LiveMajor major, BronzeBatch batch, String runId) {
        this.major = major;
        this.dataset = major.dataset();
        this.batch = batch;
        this.runId = runId;
        Set<String> known = SourceColumns.keys(dataset);
        this.newColumns = batch.columns().stream()
                .filter(name -> !known.contains(ColumnNames.matchKey(name)))
                .toList();
        // Under two names, each file may have the column although no one name is in them all.
        this.absent = dataset.columns().stream()
                .filter(column ->
                        SourceColumns.of(column, batch.commonColumns()).isEmpty()
                                && SourceColumns.of(column, batch.columns()).size() < 2)
                .toList();
    }

    /** Why the batch is blocked on its columns alone. */
    Optional<String> onColumns() {
        List<String> required =
                absent.stream().filter(this::isNeeded).map(Column::name).toList();
        boolean hasHeader = !batch.feed().carriesEvents();
        if (hasHeader && !required.isEmpty()) {
            return Optional.of("%s lacks the required column%s %s of contract %s; it has %s.%s"
                    .formatted(
                            batch.files().size() == 1 ? "the file" : "a file",
                            required.size() == 1 ? "" : "s",
                            listed(required),
                            major.version(),
                            listed(batch.commonColumns()),
                            Suggestions.closest(required.get(0), newColumns)
                                    .map(near -> " If " + near + " is " + required.get(0) + ", say so with sourceName.")
                                    .orElse("")));
        }
        if (hasHeader && newColumns.size() == batch.columns().size()) {
            return Optional.of("it has none of the columns of contract %s; its header is %s."
                    .formatted(major.version(), listed(newColumns)));
        }
        if (!newColumns.isEmpty() && dataset.load().onNewColumn() == OnNewColumn.BLOCK) {
            return Optional.of("it has %s, which contract %s does not name, and onNewColumn is block."
                    .formatted(listed(newColumns), major.version()));
        }
        return Optional.empty();
    }

    /** Why the batch is blocked on its rows. */
    Optional<String> onRows(long rejected, List<CheckedRows.BrokenRule> broken) {
        BigDecimal budget = batch.feed().carriesEvents() ? HUNDRED : dataset.load().maxRejectedPercent();
        BigDecimal hundredfold = HUNDRED.multiply(BigDecimal.valueOf(rejected));
        if (hundredfold.compareTo(budget.multiply(BigDecimal.valueOf(batch.rows()))) > 0) {
            // Rounded up, so that it never reads as if it were within the limit.
            BigDecimal percent =
                    hundredfold.divide(BigDecimal.valueOf(batch.rows()), new MathContext(3, RoundingMode.UP));
            return Optional.of(String.format(
                    Locale.ROOT,
                    "%,d of %,d rows (%s%%) break contract %s; the limit is %s%%",
                    rejected,
                    batch.rows(),
                    percent.toPlainString(),
                    major.version(),
                    budget.toPlainString()));
        }
        return broken.stream()
                .filter(CheckedRows.BrokenRule::blocksBatch)
                .findFirst()
                .map(rule -> "%s breaks contract %s, and its onViolation is block"
                        .formatted(rule.rejection().column(), major.version()));
    }

    Verdict verdict(Optional<String> blockedBecause, RowCounts counts, List<Rejection> rejections) {
        return new Verdict(
                dataset.name(),
                major.version().major(),
                batch.batchId(),
                major.version().toString(),
                runId,
                blockedBecause.isPresent() ? Verdict.Status.BLOCKED : Verdict.Status.PUBLISHED,
                blockedBecause.orElse(null),
                counts,
                rejections,
                newColumns,
                absent.stream()
                        .filter(column -> !isNeeded(column))
                        .map(Column::name)
                        .toList());
    }

    private boolean isNeeded(Column column) {
        return (column.required() || column.name().equals(dataset.load().sequenceBy()))
                && column.input().defaultValue() == null;
    }

    private static String listed(List<String> names) {
        return names.size() <= LISTED_COLUMNS
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, LISTED_COLUMNS)) + " and " + (names.size() - LISTED_COLUMNS)
                        + " more";
    }
}
