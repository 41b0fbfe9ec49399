package dev.assay.formats.input;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * A file's content, with gzip undone.
 *
 * @param head the first bytes of the content, one character for each
 */
public record FileBytes(Path path, boolean gzipped, String head) {
    static final int HEAD_BYTES = 1 << 16;

    public static FileBytes of(Path path) throws IOException {
        String head = head(path, false);
        boolean gzipped = head.startsWith("\u001f\u008b");
        return new FileBytes(path, gzipped, gzipped ? head(path, true) : head);
    }

    InputStream open() throws IOException {
        return open(path, gzipped);
    }

    private static String head(Path path, boolean gzipped) throws IOException {
        try (InputStream in = open(path, gzipped)) {
            return new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
        }
    }

    private static InputStream open(Path path, boolean gzipped) throws IOException {
        InputStream in = Files.newInputStream(path);
        try {
            return gzipped ? new Inflated(in, Limits.mostExpanded(Files.size(path))) : in;
        } catch (EOFException | ZipException e) {
            in.close();
            throw damaged(e);
        }
    }

    private static Unreadable damaged(IOException cause) {
        return new Unreadable("is a gzip file that is cut off or damaged. Fetch it again.", cause);
    }

    private static final class Inflated extends FilterInputStream {
        private long allowed;

        Inflated(InputStream compressed, long allowed) throws IOException {
            super(new GZIPInputStream(new BufferedInputStream(compressed), 1 << 16));
            this.allowed = allowed;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            try {
                int count = in.read(target, offset, length);
                allowed -= count;
                if (allowed < 0) {
                    throw Limits.expandsTooFar("If it is a table, load it uncompressed.");
                }
                return count;
            } catch (EOFException | ZipException e) {
                throw damaged(e);
            }
        }
    }
}
