package dev.assay.api.maintenance;

import dev.assay.api.Problem;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.core.AssayException;
import dev.assay.core.Fault;
import dev.assay.core.TableName;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What an erasure or the upkeep did to one table, or in a dry run would.
 *
 * @param rows that were deleted; in bronze after an erasure, those whose personal cells no longer open
 * @param originals files as they arrived; only for bronze
 * @param versions that time travel no longer reaches
 * @param branches and tags, which Assay never makes
 * @param files that were deleted; in a rebuild, the damaged ones of bronze that were replaced
 * @param failure why the table was left as it was; the others went on
 * @param remains where an erasure, looking for its person at the end, has found them
 */
public record Tidied(
        TableName table,
        long rows,
        long originals,
        long versions,
        long branches,
        long files,
        long bytes,
        Compacted compacted,
        @Nullable Problem failure,
        @Nullable Check remains) {
    public static Tidied of(TableName table, long rows, long originals) {
        return new Tidied(table, rows, originals, 0, 0, 0, 0, Compacted.NOTHING, null, null);
    }

    public static Tidied of(TableName table, Compacted compacted) {
        return new Tidied(table, 0, 0, 0, 0, 0, 0, compacted, null, null);
    }

    public static Tidied restored(TableName table, long files, long rowsGivenUp) {
        return new Tidied(table, rowsGivenUp, 0, 0, 0, files, 0, Compacted.NOTHING, null, null);
    }

    /** An error that may pass is thrown again, so that the step is retried. */
    public static Tidied failed(TableName table, AssayException error) {
        if (error.code().fault() == Fault.TRANSIENT) {
            throw error;
        }
        return new Tidied(
                table, 0, 0, 0, 0, 0, 0, Compacted.NOTHING, Problem.of(error.code(), error.getMessage()), null);
    }

    /** @param where what the count is of */
    public static Tidied stillHolding(TableName table, long count, String where) {
        return finding(table, Check.PERSON_REMAINS, Check.Severity.ERROR, count, where);
    }

    /** It does not keep the erasure from being complete. */
    public static Tidied sharing(TableName table, long values) {
        return finding(
                table,
                Check.SHARED_VALUES,
                Check.Severity.INFO,
                values,
                "identifying values that another person has too");
    }

    private static Tidied finding(TableName table, String check, Check.Severity severity, long count, String what) {
        return of(table, 0, 0)
                .with(new Check(check, severity, Check.Status.FAILED, BigDecimal.valueOf(count), "0", what, null));
    }

    public Tidied under(@Nullable Acceptance accept) {
        return remains == null ? this : with(remains.under(accept));
    }

    /** Whether it keeps an erasure from being complete. */
    public boolean blocks() {
        return remains != null && remains.blocks();
    }

    private Tidied with(Check found) {
        return new Tidied(table, rows, originals, versions, branches, files, bytes, compacted, failure, found);
    }

    public Tidied plus(Tidied more) {
        return new Tidied(
                table,
                rows + more.rows,
                originals + more.originals,
                versions + more.versions,
                branches + more.branches,
                files + more.files,
                bytes + more.bytes,
                compacted.plus(more.compacted),
                failure == null ? more.failure : failure,
                remains == null ? more.remains : remains);
    }

    public boolean removesNothing() {
        return rows + originals + versions + branches + files == 0;
    }

    public boolean changesNothing() {
        return removesNothing() && compacted.equals(Compacted.NOTHING) && failure == null && remains == null;
    }
}
