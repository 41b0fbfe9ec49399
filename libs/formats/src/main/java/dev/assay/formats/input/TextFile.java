package dev.assay.formats.input;

import dev.assay.core.SavedEncoding;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user's file as UTF-8 without a byte-order mark, whatever its compression and encoding. */
public final class TextFile {
    private static final String ENCODING = "encoding ";

    private final FileBytes bytes;
    private final SavedEncoding encoding;
    private final String head;

    /** A byte-order mark wins over the declared encoding: it describes this very file. */
    public TextFile(FileBytes bytes, @Nullable String declared) {
        byte[] first = bytes.head().getBytes(StandardCharsets.ISO_8859_1);
        this.bytes = bytes;
        this.encoding = SavedEncoding.of(first, declared == null ? StandardCharsets.UTF_8 : Charset.forName(declared));
        this.head = new String(first, encoding.markBytes(), first.length - encoding.markBytes(), encoding.charset());
    }

    /** The encoding in a file's {@link #notes}. */
    public static String encodingIn(List<String> notes) {
        return notes.stream()
                .filter(note -> note.startsWith(ENCODING))
                .map(note -> note.substring(ENCODING.length()))
                .findFirst()
                .orElse(StandardCharsets.UTF_8.name());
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
        in.skipNBytes(encoding.markBytes());
        return encoding.isUtf8()
                ? in
                : new Utf8Stream(new InputStreamReader(in, encoding.charset().newDecoder()));
    }

    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (bytes.gzipped()) {
            notes.add("gzip");
        }
        if (!encoding.isUtf8()) {
            notes.add(ENCODING + encoding.charset());
        }
        return notes;
    }

    public Unreadable wrongEncoding(CharacterCodingException cause) throws IOException {
        try (InputStream in = bytes.open()) {
            return new Unreadable(
                    "is not valid %s in line %d%s"
                            .formatted(
                                    encoding.charset(),
                                    encoding.firstBadLine(in),
                                    encoding.markBytes() > 0
                                            ? ", though it begins with that byte-order mark. Save it again, as UTF-8."
                                            : ". Save it as UTF-8, or set the dataset's `encoding`, such as windows-1252."),
                    cause);
        }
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
