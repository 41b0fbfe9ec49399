package dev.assay.ingest.sources.folder;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Finds a writer that has paused. Only Linux tells, and only of the processes that this one may look at. */
final class OpenFiles {
    private OpenFiles() {}

    static Set<Path> beingWritten(Set<Path> files) {
        Set<Path> written = new HashSet<>();
        if (!files.isEmpty()) {
            ProcessHandle.allProcesses().forEach(process -> gather(process.pid(), files, written));
        }
        return written;
    }

    private static void gather(long pid, Set<Path> files, Set<Path> written) {
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc", Long.toString(pid), "fd"))) {
            descriptors.forEach(descriptor -> writtenThrough(descriptor, files).ifPresent(written::add));
        } catch (IOException | DirectoryIteratorException e) {
            // It has ended, or is another user's.
        }
    }

    /** The link's own permissions say how the file was opened. */
    private static Optional<Path> writtenThrough(Path descriptor, Set<Path> files) {
        try {
            Path file = Files.readSymbolicLink(descriptor);
            return files.contains(file)
                            && Files.getPosixFilePermissions(descriptor, LinkOption.NOFOLLOW_LINKS)
                                    .contains(PosixFilePermission.OWNER_WRITE)
                    ? Optional.of(file)
                    : Optional.empty();
        } catch (IOException closed) {
            return Optional.empty();
        }
    }
}
