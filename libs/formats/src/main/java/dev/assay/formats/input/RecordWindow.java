package dev.assay.formats.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;

/** A window on a stream of bytes that always holds the whole of the current record. */
public abstract class RecordWindow {
    protected static final int USUAL_WINDOW = 1 << 18;

    private final InputStream in;
    private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
    private final CharBuffer decoded = CharBuffer.allocate(1 << 12);

    protected byte[] buffer;
    protected int limit;
    protected boolean exhausted;

    /** The current record, without its line end. */
    protected int start;

    protected int end;

    /** Where the record after it begins. */
    protected int next;

    /** @param windowBytes to begin with; at least 1 */
    protected RecordWindow(InputStream in, int windowBytes) {
        this.buffer = new byte[windowBytes];
        this.in = in;
    }

    public final int length() {
        return end - start;
    }

    /** The record as it was written, with {@code \xNN} for each byte that is not UTF-8. */
    public final String raw() {
        StringBuilder text = new StringBuilder();
        ByteBuffer bytes = ByteBuffer.wrap(buffer, start, length());
        while (bytes.hasRemaining()) {
            boolean invalid = utf8.reset().decode(bytes, decoded.clear(), true).isError();
            text.append(decoded.flip());
            if (invalid) {
                text.append("\\x%02X".formatted(bytes.get()));
            }
        }
        return text.toString();
    }

    protected final boolean isUtf8() {
        ByteBuffer bytes = ByteBuffer.wrap(buffer, start, length());
        while (bytes.hasRemaining()) {
            if (utf8.reset().decode(bytes, decoded.clear(), true).isError()) {
                return false;
            }
        }
        return true;
    }

    /** Moves the current record to the front and reads on; false if nothing came. */
    protected final boolean fill() throws IOException {
        if (exhausted) {
            return false;
        }
        int kept = limit - start;
        if (kept > Limits.RECORD_BYTES + 1) {
            throw Limits.recordTooLong();
        }
        byte[] target = kept == buffer.length ? new byte[Math.min(kept * 2, Limits.RECORD_BYTES + 2)] : buffer;
        System.arraycopy(buffer, start, target, 0, kept);
        buffer = target;
        start = 0;
        limit = kept + in.readNBytes(buffer, kept, buffer.length - kept);
        exhausted = limit < buffer.length;
        return limit > kept;
    }
}
