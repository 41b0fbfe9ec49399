package dev.assay.api.upkeep;

import dev.assay.core.TableName;

/**
 * What an erasure or the upkeep took out of one table, or in a dry run would.
 *
 * @param rows that were deleted; in bronze after an erasure, those whose personal cells no longer open
 * @param originals files as they arrived; only for bronze
 * @param versions that time travel no longer reaches
 */
public record Tidied(TableName table, long rows, long originals, long versions, long files, long bytes) {
    public static Tidied of(TableName table, long rows, long originals) {
        return new Tidied(table, rows, originals, 0, 0, 0);
    }

    public Tidied plus(Tidied more) {
        return new Tidied(
                table,
                rows + more.rows,
                originals + more.originals,
                versions + more.versions,
                files + more.files,
                bytes + more.bytes);
    }

    public boolean changesNothing() {
        return rows + originals + versions + files == 0;
    }
}
