package dev.assay.engine;

import dev.assay.contracts.model.Dataset;
import dev.assay.formats.values.Deviations;
import dev.assay.formats.values.Survey;
import dev.assay.tables.PlannedFiles;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads tables in full, to tell whether they are what they should be. No personal value comes out. */
public interface Inspector {

    /** Those of the Parquet files that cannot be read to their end, or do not give so many rows. */
    List<String> unreadable(Map<String, Long> rowsByFile);

    Map<Long, Long> rowsByBatch(PlannedFiles rows);

    /** Holds two tables with the same columns against each other, as bags of rows. Empty if they are equal. */
    Optional<Difference> compare(PlannedFiles stored, PlannedFiles expected, Set<String> ignored, Floats floats);

    /** How these batches write the dataset's numbers and dates. */
    List<Survey.Settlement> conventions(Dataset dataset, Engine.BronzeRows bronze);

    Deviations deviations(Dataset dataset, Engine.BronzeRows bronze);

    /**
     * Of a dataset whose {@code sequenceBy} is text, how many keys have versions that sort otherwise as text than they
     * mean.
     */
    long misorderedKeys(Dataset dataset, PlannedFiles batch, PlannedFiles stored);

    /** What makes the SQL give another answer on the same rows, such as {@code now}. */
    Optional<String> volatility(String sql);

    enum Floats {
        EXACT,
        /** The last digits of a sum depend on the order of its terms. */
        NEARLY
    }

    /** @param columns those whose values differ, whatever rows they are in */
    record Difference(long missing, long extra, List<String> columns) {
        public String inWords() {
            return String.format(
                            Locale.ROOT,
                            "it lacks %s that a rebuild has, and has %s that a rebuild has not",
                            rows(missing),
                            rows(extra))
                    + (missing == extra && !columns.isEmpty() ? " (in " + String.join(", ", columns) + ")" : "");
        }

        private static String rows(long count) {
            return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? "row" : "rows");
        }
    }
}
