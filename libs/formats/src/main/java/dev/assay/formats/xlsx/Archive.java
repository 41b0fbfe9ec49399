package dev.assay.formats.xlsx;

import dev.assay.formats.input.Limits;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The zip that a workbook is. Its parts are checked against their checksums, and may expand only so far. */
final class Archive implements Closeable {
    private final ZipFile zip;
    private final long mostBytes;

    Archive(Path file) throws IOException {
        this.mostBytes = Limits.mostExpanded(Files.size(file));
        // A zip that is no workbook may have names in any encoding.
        this.zip = new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1);
    }

    boolean has(String name) {
        return entry(name).isPresent();
    }

    Xml open(String name) throws IOException {
        ZipEntry entry = entry(name).orElseThrow(() -> new Damaged("it lacks " + name));
        if (entry.getSize() > mostBytes) {
            throw Limits.expandsTooFar("Save the table as CSV.");
        }
        return new Xml(new Verified(zip.getInputStream(entry), entry));
    }

    private Optional<? extends ZipEntry> entry(String name) {
        return zip.stream()
                .filter(entry -> entry.getName().replace('\\', '/').equalsIgnoreCase(name))
                .findFirst();
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }

    private static final class Verified extends FilterInputStream {
        private final ZipEntry entry;
        private final CRC32 checksum = new CRC32();
        private long bytes;

        Verified(InputStream in, ZipEntry entry) {
            super(in);
            this.entry = entry;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = in.read(target, offset, length);
            if (count > 0) {
                checksum.update(target, offset, count);
                bytes += count;
            }
            if (bytes > entry.getSize() || (count < 0 && checksum.getValue() != entry.getCrc())) {
                throw new Damaged(entry.getName() + " fails its checksum");
            }
            return count;
        }
    }
}
