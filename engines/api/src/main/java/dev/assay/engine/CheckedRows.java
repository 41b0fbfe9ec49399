package dev.assay.engine;

import dev.assay.api.batches.Rejection;
import dev.assay.formats.values.Reasons;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Bronze rows that have been typed and checked, kept by the engine until they are closed. */
public interface CheckedRows extends AutoCloseable {
    /** The most characters of a cell that a rejection quotes. */
    int EXAMPLE_LENGTH = 60;

    /** The most values outside an enum that a rejection lists. */
    int STRAY_VALUES = 5;

    long rows();

    long rejectedRows();

    /** Those of people who have been erased, and malformed lines that went with an erasure. */
    long erasedRows();

    /** Those of the rejected rows that only lack a parent. */
    long orphanRows();

    /** Those of the rejected rows that are a file's totals. */
    long totalRows();

    /** Whether they have a captured TRUNCATE. */
    default boolean truncates() {
        return false;
    }

    /** How many keys a snapshot lacks, and cannot remove since one of its own is unreadable. */
    long keysNotRemoved(PlannedFiles silver);

    /** How many of these rows' keys have their newest version in the quarantine, and an older one in silver. */
    long staleKeys(PlannedFiles silver, PlannedFiles quarantine);

    /** What was detected of how numbers and dates are written, where that is not standard notation. */
    List<String> conventions();

    /** Most rows first. */
    List<BrokenRule> brokenRules();

    /** Stages the rejected rows, as text and with every reason. */
    void stageRejected(TableTransaction quarantine);

    /**
     * Stages the good rows that are no deletes, in a transaction with silver's columns.
     *
     * @param condition on {@code _row}, in SQL that every engine takes
     */
    void stageGood(TableTransaction transaction, String condition);

    /** Stages again the rows that the quarantine has from these other batches. */
    void stageStoredRejects(TableTransaction quarantine, Engine.BronzeRows others);

    /** For rows that are in the quarantine: takes out those that are good now, and corrects the others' reasons. */
    void stageChangedRejects(TableTransaction quarantine);

    /** Stages what one batch's good rows change, whether or not later batches are already accepted. */
    Merged stageBatch(SilverTransactions transactions, Arrival batch, Accepted accepted);

    /** The same for rows that leave the quarantine. */
    Merged stageAdmission(SilverTransactions transactions, Accepted accepted);

    /** Stages the tables that these batches alone give, and returns how many rows silver has. */
    long stageWhole(SilverTransactions transactions, List<Arrival> batches);

    @Override
    void close();

    /** A condition for about so many of a batch's rows. Steps of the golden ratio keep it out of any rhythm in them. */
    static String sampleOf(long wanted, long rows) {
        return "(_row % 1000003) * 618036 % 1000003 <= " + 1_000_003 * wanted / rows;
    }

    static List<Rejection> rejections(List<BrokenRule> broken) {
        return broken.stream().map(BrokenRule::rejection).toList();
    }

    record BrokenRule(Rejection rejection, boolean blocksBatch) {
        /**
         * Malformed lines whose reasons differ in their numbers at most.
         *
         * @param reason that of the first, if bronze has one
         */
        public static BrokenRule ofLines(@Nullable String reason, boolean varied, long rows, long firstRow) {
            String worded = reason == null ? Reasons.MALFORMED_LINE : reason + (varied ? Rejection.AND_THE_LIKE : "");
            return new BrokenRule(new Rejection(null, worded, rows, firstRow, null, List.of()), false);
        }
    }

    /** @param rewritten stored rows that gave way: those updated or gone, and those whose values have another origin */
    record Merged(
            long inserted, long updated, long deleted, long unchanged, long superseded, long removed, long rewritten) {

        public static final Merged NOTHING = new Merged(0, 0, 0, 0, 0, 0, 0);

        /** Rows that were dismissed while their batch was blocked count as superseded. */
        public Merged withDismissed(long rows) {
            return new Merged(inserted, updated, deleted, unchanged, superseded + rows, removed, rewritten);
        }

        public Merged withRemoved(long keys) {
            return new Merged(inserted, updated, deleted, unchanged, superseded, keys, rewritten);
        }
    }
}
