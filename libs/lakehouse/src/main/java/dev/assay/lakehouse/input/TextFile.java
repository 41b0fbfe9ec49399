package dev.assay.lakehouse.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A user's file as UTF-8 without a byte-order mark, whatever its compression and encoding. */
public final class TextFile {
    private final FileBytes bytes;
    private final Charset charset;
    private final int markBytes;
    private final String head;

    private TextFile(FileBytes bytes, Charset charset) {
        String mark = Encodings.mark(charset);
        this.bytes = bytes;
        this.charset = charset;
        this.markBytes = bytes.head().startsWith(mark) ? mark.length() : 0;
        this.head = new String(bytes.head().substring(markBytes).getBytes(StandardCharsets.ISO_8859_1), charset);
    }

    /** A byte-order mark wins over the contract's encoding: it describes this very file. */
    public static TextFile of(FileBytes bytes, @Nullable String encoding) throws IOException {
        Optional<Charset> unicode = Encodings.ofUnicode(bytes.head());
        return new TextFile(
                bytes,
                unicode.isPresent()
                        ? unicode.get()
                        : Encodings.ofBytes(bytes, encoding == null ? null : Charset.forName(encoding)));
    }

    /** Nothing is detected in a stream's records: a garbled one must not decide how the others are read. */
    public static TextFile ofEvents(FileBytes bytes, @Nullable String encoding) throws IOException {
        return new TextFile(
                bytes, Encodings.ofBytes(bytes, encoding == null ? StandardCharsets.UTF_8 : Charset.forName(encoding)));
    }

    /** The first thousands of characters. */
    public String head() {
        return head;
    }

    public boolean isEmpty() {
        return head.isBlank() && bytes.head().length() < FileBytes.HEAD_BYTES;
    }

    public InputStream open() throws IOException {
        InputStream in = bytes.open();
        in.skipNBytes(markBytes);
        return charset.equals(StandardCharsets.UTF_8)
                ? in
                : new Utf8Stream(new InputStreamReader(in, charset.newDecoder()));
    }

    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (bytes.gzipped()) {
            notes.add("gzip");
        }
        if (!charset.equals(StandardCharsets.UTF_8)) {
            notes.add("encoding " + charset.name());
        }
        return notes;
    }

    public Unreadable wrongEncoding(String where, CharacterCodingException cause) {
        return new Unreadable(
                "is not valid " + charset.name() + " at or after " + where + ", and its encoding is in doubt."
                        + " Save it as UTF-8, or set the dataset's `encoding`, such as windows-1252.",
                cause);
    }

    private static final class Utf8Stream extends InputStream {
        private final Reader reader;
        private final char[] chars = new char[1 << 15];
        private byte[] bytes = new byte[0];
        private int position;

        Utf8Stream(Reader reader) {
            this.reader = reader;
        }

        @Override
        public int read() throws IOException {
            return fill() ? bytes[position++] & 0xff : -1;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            if (!fill()) {
                return -1;
            }
            int count = Math.min(length, bytes.length - position);
            System.arraycopy(bytes, position, target, offset, count);
            position += count;
            return count;
        }

        private boolean fill() throws IOException {
            if (position < bytes.length) {
                return true;
            }
            int count = reader.read(chars, 0, chars.length - 1);
            if (count < 0) {
                return false;
            }
            if (Character.isHighSurrogate(chars[count - 1])) {
                chars[count++] = (char) reader.read();
            }
            bytes = new String(chars, 0, count).getBytes(StandardCharsets.UTF_8);
            position = 0;
            return true;
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
