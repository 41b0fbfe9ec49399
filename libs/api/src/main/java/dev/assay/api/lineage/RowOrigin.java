package dev.assay.api.lineage;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Feed;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.time.Instant;
import java.util.List;

/**
 * Where a row with this {@code _batch_id} and {@code _row} came from.
 *
 * @param rowInFile from 1, among the file's records: a header is not counted, and a record may span lines. For
 *     a correction it is the number of the row that was corrected
 */
public record RowOrigin(
        String dataset, long batchId, long row, Batch.Original file, long rowInFile, Instant landedAt, Feed feed) {

    public static RowOrigin in(Batch batch, long row) {
        List<BronzeBatch.Source> files =
                batch.bronze() == null ? List.of() : batch.bronze().files();
        for (int i = 0; i < files.size(); i++) {
            long rowInFile = row - files.get(i).firstRow() + 1;
            if (rowInFile >= 1 && (rowInFile <= files.get(i).rows() || batch.amends())) {
                return new RowOrigin(
                        batch.dataset(),
                        batch.batchId(),
                        row,
                        batch.files().get(i),
                        rowInFile,
                        batch.landedAt(),
                        batch.feed());
            }
        }
        throw new AssayException(
                ErrorCode.NOT_FOUND,
                "Batch " + batch.batchId() + " of " + batch.dataset() + " has no row " + row + " in bronze.");
    }
}
