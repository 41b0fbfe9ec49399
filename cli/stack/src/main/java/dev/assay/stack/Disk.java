package dev.assay.stack;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The file operations that the JDK lacks. */
final class Disk {
    static final boolean POSIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

    private Disk() {}

    /** Writes an owner-only file, which a reader or a crash finds either whole or as it was. */
    static void writePrivately(Path file, String text) throws IOException {
        Path draft = Files.createTempFile(file.getParent(), file.getFileName() + ".", ".draft");
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            ByteBuffer bytes = StandardCharsets.UTF_8.encode(text);
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
            channel.force(true);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        if (POSIX) {
            // Else a power cut could bring the old master key back, after keys were wrapped with the new one.
            Folders.makeDurable(file);
        }
    }

    /** A folder that exists keeps its permissions, which the user may have widened on purpose. */
    static Path createPrivateFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            permit(POSIX ? Folders.createDurably(folder) : Files.createDirectories(folder), "rwx------");
        }
        return folder;
    }

    static void permit(Path path, String permissions) throws IOException {
        if (POSIX) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
        }
    }

    /** The path and all below it, children first, without following links. */
    static List<Path> tree(Path root) throws IOException {
        if (!Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.sorted(Comparator.reverseOrder()).toList();
        }
    }

    static void deleteTree(Path root) throws IOException {
        for (Path path : tree(root)) {
            Files.delete(path);
        }
    }
}
