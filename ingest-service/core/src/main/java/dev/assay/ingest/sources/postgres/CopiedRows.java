package dev.assay.ingest.sources.postgres;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/** The rows of a binary COPY. PostgreSQL sends each in a message of its own, so only one is in memory at a time. */
final class CopiedRows {
    /** A signature, flags and the length of an extension that no version has. */
    private static final int HEADER_BYTES = 19;

    private final CopyOut copy;
    private ByteBuffer row = ByteBuffer.allocate(0);
    private int skip = HEADER_BYTES;

    CopiedRows(CopyOut copy) {
        this.copy = copy;
    }

    /** Reads on to the command's end after the last row, so that a late error is thrown. */
    boolean nextRow() throws SQLException {
        for (byte[] message; (message = copy.readFromCopy()) != null; ) {
            row = ByteBuffer.wrap(message, skip, message.length - skip);
            skip = 0;
            if (row.hasRemaining() && row.getShort() >= 0) {
                return true;
            }
        }
        return false;
    }

    /** The row's next cell. */
    byte @Nullable [] next() {
        int length = row.getInt();
        if (length < 0) {
            return null;
        }
        byte[] cell = new byte[length];
        row.get(cell);
        return cell;
    }

    boolean nextIsTrue() {
        byte[] cell = next();
        return cell != null && cell[0] != 0;
    }
}
