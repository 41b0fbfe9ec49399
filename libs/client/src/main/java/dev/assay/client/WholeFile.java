package dev.assay.client;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Writes a file whole or not at all: it takes its name, and an older file's place, only once it is complete. */
public final class WholeFile {
    private WholeFile() {}

    /** @throws IOException only the content's own, so that a full disk is not taken for a lost connection */
    public static void write(Path file, ApiClient.Body content) throws IOException {
        Path target = onDisk(file, () -> Files.exists(file) ? file.toRealPath() : file.toAbsolutePath());
        if (Files.exists(target) && !(Files.isRegularFile(target) && Files.isWritable(target))) {
            throw new AssayException(ErrorCode.BAD_REQUEST, file + " is no file that may be written. Name another.");
        }
        Path partial = target.resolveSibling(".assay-" + UUID.randomUUID() + ".tmp");
        try {
            try (OutputStream out =
                    new BufferedOutputStream(new Disk(file, onDisk(file, () -> open(partial, target))))) {
                content.writeTo(out);
            }
            onDisk(file, () -> Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE));
        } finally {
            onDisk(file, () -> Files.deleteIfExists(partial));
        }
    }

    /** A private file stays private. */
    private static OutputStream open(Path partial, Path target) throws IOException {
        Files.createFile(partial).toFile().deleteOnExit();
        if (Files.exists(target)
                && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(target));
        }
        return Files.newOutputStream(partial);
    }

    private interface Step<T> {
        T run() throws IOException;
    }

    private static <T> T onDisk(Path file, Step<T> step) {
        try {
            return step.run();
        } catch (IOException e) {
            String why = e instanceof NoSuchFileException
                    ? "its folder does not exist"
                    : e instanceof AccessDeniedException ? "this user may not write there" : e.getMessage();
            throw new AssayException(ErrorCode.BAD_REQUEST, file + " could not be written: " + why + ".", e);
        }
    }

    private static final class Disk extends FilterOutputStream {
        private final Path file;

        Disk(Path file, OutputStream out) {
            super(out);
            this.file = file;
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
            onDisk(file, () -> {
                out.write(bytes, from, length);
                return length;
            });
        }
    }
}
