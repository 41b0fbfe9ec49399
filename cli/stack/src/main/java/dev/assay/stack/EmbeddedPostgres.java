package dev.assay.stack;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;

/** The PostgreSQL programs that Maven brings as an archive on the class path. */
final class EmbeddedPostgres {
    static final int MAJOR = 18;
    static final String VERSION = MAJOR + ".6";

    private EmbeddedPostgres() {}

    /** Returns the server program; empty if there is no archive for this system. */
    static Optional<Path> unpack(Path programs) throws IOException {
        Optional<URL> archive = archiveFor(System.getProperty("os.name"), System.getProperty("os.arch"));
        if (archive.isEmpty()) {
            return Optional.empty();
        }
        Path folder = programs.resolve("postgres-" + VERSION);
        return FolderLock.holding(programs, () -> {}, () -> {
            if (Files.notExists(folder)) {
                Path draft = programs.resolve("postgres.draft");
                Disk.deleteTree(draft);
                extract(archive.get(), draft);
                Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
            }
            return Optional.of(Platform.executable(folder.resolve("bin"), "postgres"));
        });
    }

    /** By Java's names for the two. */
    static Optional<URL> archiveFor(String system, String processor) {
        // Its programs are universal, for Intel's processors too.
        String platform = system.startsWith("Mac")
                ? "darwin-arm_64"
                : system.replaceFirst(" .*", "").toLowerCase(Locale.ROOT) + "-"
                        + processor.replace("amd64", "x86_64").replace("aarch64", "arm_64");
        return Optional.ofNullable(EmbeddedPostgres.class.getResource("/postgres-" + platform + ".txz"));
    }

    private static void extract(URL archive, Path folder) throws IOException {
        try (InputStream bytes = new BufferedInputStream(archive.openStream());
                TarArchiveInputStream tar = new TarArchiveInputStream(new XZCompressorInputStream(bytes))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path target = entry.resolveIn(folder);
                Files.createDirectories(entry.isDirectory() ? target : target.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(target, Path.of(entry.getLinkName()));
                } else if (entry.isLink()) {
                    Files.createLink(target, folder.resolve(entry.getLinkName()));
                } else if (!entry.isDirectory()) {
                    Files.copy(tar, target);
                    Disk.permit(target, "rwxr-xr-x");
                }
            }
        }
    }
}
