package dev.assay.ingest.sources.postgres;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.LongStream;

/** The rows that a read will meet again, as 64 bits of each one's hash. Equal rows count as often as they occur. */
public final class RowHashes {
    public static final RowHashes NONE = new RowHashes(new long[0]);

    private final long[] sorted;

    private RowHashes(long[] sorted) {
        this.sorted = sorted;
    }

    static RowHashes of(LongStream hashes) {
        return new RowHashes(hashes.sorted().toArray());
    }

    public static RowHashes fromBytes(byte[] bytes) {
        long[] hashes = new long[bytes.length / Long.BYTES];
        ByteBuffer.wrap(bytes).asLongBuffer().get(hashes);
        return new RowHashes(hashes);
    }

    static long hash(MessageDigest digest, byte[] row) {
        return ByteBuffer.wrap(digest.digest(row)).getLong();
    }

    public byte[] toBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(sorted.length * Long.BYTES);
        bytes.asLongBuffer().put(sorted);
        return bytes.array();
    }

    int size() {
        return sorted.length;
    }

    boolean contains(long hash) {
        return Arrays.binarySearch(sorted, hash) >= 0;
    }

    /** Whether the hash is here and is not among those that are {@code met}, which it then joins. */
    boolean meet(long hash, BitSet met) {
        int low = 0;
        for (int high = sorted.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < hash || (sorted[middle] == hash && met.get(middle))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        boolean found = low < sorted.length && sorted[low] == hash;
        if (found) {
            met.set(low);
        }
        return found;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RowHashes hashes && Arrays.equals(sorted, hashes.sorted);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(sorted);
    }
}
