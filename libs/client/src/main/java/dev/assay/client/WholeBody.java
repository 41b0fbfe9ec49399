package dev.assay.client;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Fails if a body ends before its announced length. Older JDKs do not, and a lost connection would pass for bad JSON. */
final class WholeBody extends FilterInputStream {
    private long missing;

    /** @param length negative if none was announced */
    WholeBody(InputStream body, long length) {
        super(body);
        this.missing = length;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = in.read(buffer, offset, length);
        if (count < 0 && missing > 0) {
            throw new EOFException("the answer broke off");
        }
        missing -= Math.max(count, 0);
        return count;
    }
}
