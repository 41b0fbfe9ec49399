package dev.assay.storage;

import dev.assay.core.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.Files;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** Iceberg's files in a folder, without Hadoop. A file is on the disk once it is closed. */
public final class LocalFileIO implements FileIO {
    @Override
    public InputFile newInputFile(String location) {
        return Files.localInput(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new DurableFile(Files.localOutput(location));
    }

    @Override
    public void deleteFile(String location) {
        try {
            java.nio.file.Files.deleteIfExists(Path.of(location));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    private record DurableFile(OutputFile file) implements OutputFile {
        @Override
        public PositionOutputStream create() {
            return new DurableStream(file.create(), Path.of(location()));
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            return new DurableStream(file.createOrOverwrite(), Path.of(location()));
        }

        @Override
        public String location() {
            return file.location();
        }

        @Override
        public InputFile toInputFile() {
            return file.toInputFile();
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
