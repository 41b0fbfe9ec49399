package dev.assay.api.upkeep;

import dev.assay.core.TableName;

/**
 * What an erasure or the upkeep did to one table, or in a dry run would.
 *
 * @param rows that were deleted; in bronze after an erasure, those whose personal cells no longer open
 * @param originals files as they arrived; only for bronze
 * @param versions that time travel no longer reaches
 * @param branches and tags, which Assay never makes
 */
public record Tidied(
        TableName table,
        long rows,
        long originals,
        long versions,
        long branches,
        long files,
        long bytes,
        Compacted compacted) {
    public static Tidied of(TableName table, long rows, long originals) {
        return new Tidied(table, rows, originals, 0, 0, 0, 0, Compacted.NOTHING);
    }

    public static Tidied of(TableName table, Compacted compacted) {
        return new Tidied(table, 0, 0, 0, 0, 0, 0, compacted);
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
                compacted.plus(more.compacted));
    }

    public boolean removesNothing() {
        return rows + originals + versions + branches + files == 0;
    }

    public boolean changesNothing() {
        return removesNothing() && compacted.equals(Compacted.NOTHING);
    }
}
