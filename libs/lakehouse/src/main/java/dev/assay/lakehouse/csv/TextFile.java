package dev.assay.lakehouse.csv;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A user's file as UTF-8 without a byte-order mark, whatever its compression and encoding. */
final class TextFile {
    private static final int SNIFFED_BYTES = 1024;
    private static final Pattern JSON_START = Pattern.compile("\\s*(\\{\\s*\"[^\"]*\"\\s*:|\\[\\s*[\\[{\\]])");
    private static final Pattern MARKUP_START = Pattern.compile("(?i)\\s*<(\\?xml|!doctype|html)");

    private final Path path;
    private final boolean gzipped;
    private final Charset charset;
    private final int markBytes;

    private TextFile(Path path, boolean gzipped, Charset charset, int markBytes) {
        this.path = path;
        this.gzipped = gzipped;
        this.charset = charset;
        this.markBytes = markBytes;
    }

    /** A byte-order mark wins over the contract's encoding: it describes this very file. */
    static TextFile sniff(Path path, String name, @Nullable String encoding) throws IOException {
        boolean gzipped = head(path, false).startsWith("\u001f\u008b");
        String head = head(path, gzipped);
        if (head.startsWith("\u00ef\u00bb\u00bf")) {
            refuseOtherFormats(name, head.substring(3));
            return new TextFile(path, gzipped, StandardCharsets.UTF_8, 3);
        }
        if (head.startsWith("\u00ff\u00fe\0\0")) {
            return new TextFile(path, gzipped, Charset.forName("UTF-32LE"), 4);
        }
        if (head.startsWith("\u00ff\u00fe")) {
            return new TextFile(path, gzipped, StandardCharsets.UTF_16LE, 2);
        }
        if (head.startsWith("\u00fe\u00ff")) {
            return new TextFile(path, gzipped, StandardCharsets.UTF_16BE, 2);
        }
        Charset charset = encoding == null ? StandardCharsets.UTF_8 : Charset.forName(encoding);
        if (!charset.name().startsWith("UTF-16") && !charset.name().startsWith("UTF-32")) {
            refuseOtherFormats(name, head);
        }
        return new TextFile(path, gzipped, charset, 0);
    }

    InputStream open() throws IOException {
        InputStream in = bytes(path, gzipped);
        in.skipNBytes(markBytes);
        return charset.equals(StandardCharsets.UTF_8)
                ? in
                : new Utf8Stream(new InputStreamReader(in, charset.newDecoder()));
    }

    Charset charset() {
        return charset;
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (gzipped) {
            notes.add("gzip");
        }
        if (!charset.equals(StandardCharsets.UTF_8)) {
            notes.add("encoding " + charset.name());
        }
        return notes;
    }

    private static void refuseOtherFormats(String name, String head) {
        String what;
        if (head.startsWith("PK\3\4") || head.startsWith("\u00d0\u00cf\u0011\u00e0")) {
            what = "is a workbook or a zip archive. Save it as CSV";
        } else if (head.startsWith("PAR1") && head.indexOf('\0') >= 0) {
            what = "is a Parquet file. Export it as CSV";
        } else if (JSON_START.matcher(head).lookingAt()) {
            what = "is JSON. Export it as CSV";
        } else if (MARKUP_START.matcher(head).lookingAt() || head.startsWith("%PDF-")) {
            what = "is a web page or a document, not a table. Check how it was downloaded";
        } else if (head.lines().findFirst().orElse("").indexOf('\0') >= 0) {
            what = "is not text. If it is UTF-16 without a byte-order mark, set `encoding: UTF-16LE` on the dataset";
        } else {
            return;
        }
        throw new AssayException(ErrorCode.FILE_UNREADABLE, name + " " + what + ", and load it again.");
    }

    /** One character for each byte. */
    private static String head(Path path, boolean gzipped) throws IOException {
        try (InputStream in = bytes(path, gzipped)) {
            return new String(in.readNBytes(SNIFFED_BYTES), StandardCharsets.ISO_8859_1);
        }
    }

    private static InputStream bytes(Path path, boolean gzipped) throws IOException {
        InputStream in = Files.newInputStream(path);
        try {
            return gzipped ? new GZIPInputStream(new BufferedInputStream(in), 1 << 16) : in;
        } catch (IOException e) {
            in.close();
            throw e;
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
