package dev.assay.storage;

import dev.assay.core.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Files;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** Iceberg's files in a folder, without Hadoop. A file is on the disk once it is closed. */
public final class LocalFileIO implements FileIO {
    public static final String SCHEME = "file://";

    /** What follows the scheme is not percent-encoded, since Iceberg's readers do not decode it. A path stands for itself. */
    public static Path pathOf(String location) {
        return Path.of(location.startsWith(SCHEME) ? location.substring(SCHEME.length()) : location);
    }

    @Override
    public InputFile newInputFile(String location) {
        return new NamedFile(location, Files.localInput(pathOf(location).toFile()));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new DurableFile(location, Files.localOutput(pathOf(location).toFile()));
    }

    @Override
    public void deleteFile(String location) {
        try {
            java.nio.file.Files.deleteIfExists(pathOf(location));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    /** Iceberg's own would drop the scheme from its location, which ends up in manifests. */
    private record NamedFile(@Override String location, InputFile file) implements InputFile {
        @Override
        public long getLength() {
            return file.getLength();
        }

        @Override
        public SeekableInputStream newStream() {
            return file.newStream();
        }

        @Override
        public boolean exists() {
            return file.exists();
        }
    }

    private record DurableFile(@Override String location, OutputFile file) implements OutputFile {
        @Override
        public PositionOutputStream create() {
            createFolder();
            return new DurableStream(file.create(), pathOf(location));
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            createFolder();
            return new DurableStream(file.createOrOverwrite(), pathOf(location));
        }

        @Override
        public InputFile toInputFile() {
            return new NamedFile(location, file.toInputFile());
        }

        private void createFolder() {
            Folders.createDurably(Objects.requireNonNull(pathOf(location).getParent()));
        }
    }

    private static final class DurableStream extends PositionOutputStream {
        private final PositionOutputStream out;
        private final Path path;

        DurableStream(PositionOutputStream out, Path path) {
            this.out = out;
            this.path = path;
        }

        @Override
        public long getPos() throws IOException {
            return out.getPos();
        }

        @Override
        public void write(int b) throws IOException {
            out.write(b);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
            out.close();
            Folders.makeDurable(path);
        }
    }
}
