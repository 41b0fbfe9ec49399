package dev.assay.storage;

import static dev.assay.storage.LocalFileIO.pathOf;

import dev.assay.core.Cancellation;
import dev.assay.core.Folders;
import dev.assay.core.Zone;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileIO;

/** A lake on this machine, with a folder for each zone. */
public final class FolderStorage implements Storage {
    private final Path root;

    public FolderStorage(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    @Override
    public String root(Zone zone) {
        return LocalFileIO.SCHEME + root.resolve(zone.label());
    }

    @Override
    public FileIO io() {
        return new LocalFileIO();
    }

    @Override
    public LocalFiles localFiles() {
        return LocalFiles.inPlace();
    }

    @Override
    public List<StoredFile> list(String folder) {
        List<StoredFile> files = new ArrayList<>();
        list(pathOf(folder).toFile(), folder.startsWith(LocalFileIO.SCHEME) ? LocalFileIO.SCHEME : "", files);
        return files;
    }

    /** Through File, to which a folder that another attempt has just discarded is merely empty. */
    private static void list(File parent, String scheme, List<StoredFile> files) {
        for (File child : Objects.requireNonNullElse(parent.listFiles(), new File[0])) {
            if (child.isDirectory()) {
                list(child, scheme, files);
            } else {
                files.add(new StoredFile(
                        scheme + child.getPath(), child.length(), Instant.ofEpochMilli(child.lastModified())));
            }
        }
    }

    @Override
    public boolean exists(String location) {
        return Files.exists(pathOf(location));
    }

    @Override
    public void write(String location, Writer writer) {
        Path file = pathOf(location);
        Folders.createDurably(Objects.requireNonNull(file.getParent()));
        boolean written = false;
        try {
            try (Flushing ignored = new Flushing(file)) {
                writer.writeTo(file);
            }
            Folders.makeDurable(file);
            written = true;
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        } finally {
            if (!written) {
                Folders.deleteTree(file);
            }
        }
    }

    @Override
    public void copy(String from, String to) {
        write(to, file -> {
            try {
                Files.createLink(file, pathOf(from));
            } catch (FileSystemException | UnsupportedOperationException noLinks) {
                Files.copy(pathOf(from), file);
            }
        });
    }

    @Override
    public Path readable(String location, Path scratch) {
        return pathOf(location);
    }

    @Override
    public void delete(Collection<String> locations) {
        locations.forEach(io()::deleteFile);
    }

    @Override
    public void deleteFolder(String folder) {
        Folders.deleteTree(pathOf(folder));
    }

    @Override
    public void deleteWithFolders(Collection<String> locations, String top) {
        delete(locations);
        int kept = pathOf(top).getNameCount() + 1;
        // Deleting a folder fails unless it is empty.
        locations.stream()
                .flatMap(file -> Stream.iterate(
                        pathOf(file).getParent(), parent -> parent.getNameCount() > kept, Path::getParent))
                .distinct()
                .sorted(Comparator.reverseOrder())
                .forEach(parent -> parent.toFile().delete());
    }

    static final class InPlace implements LocalFiles {
        @Override
        public List<String> fetch(List<String> locations, Cancellation cancellation) {
            return locations.stream()
                    .map(location -> pathOf(location).toString())
                    .toList();
        }

        @Override
        public Path newFolder(String location) {
            return Folders.createDurably(pathOf(location));
        }

        @Override
        public void store(Map<Path, String> files) {
            try {
                for (Path file : files.keySet()) {
                    Folders.makeDurable(file);
                }
                for (Path folder :
                        files.keySet().stream().map(Path::getParent).distinct().toList()) {
                    Folders.makeDurable(folder);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() {}
    }
}
