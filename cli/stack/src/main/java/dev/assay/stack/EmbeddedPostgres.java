package dev.assay.stack;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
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
        String system = Platform.LINUX ? "linux" : Platform.WINDOWS ? "windows" : "darwin";
        String processor = System.getProperty("os.arch").equals("aarch64") ? "arm_64" : "x86_64";
        URL archive = EmbeddedPostgres.class.getResource("/postgres-%s-%s.txz".formatted(system, processor));
        if (archive == null) {
            return Optional.empty();
        }
        Path folder = programs.resolve("postgres-" + VERSION);
        return FolderLock.holding(programs, () -> {}, () -> {
            if (Files.notExists(folder)) {
                Path draft = programs.resolve("postgres.draft");
                Disk.deleteTree(draft);
                extract(archive, draft);
                Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
            }
            return Optional.of(Platform.executable(folder.resolve("bin"), "postgres"));
        });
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
