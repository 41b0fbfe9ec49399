package dev.assay.backup;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.assay.api.privacy.ErasureList;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.Sha256;
import dev.assay.stored.ErasureFormats;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** One backup on the disk. It changes in one step, when the list of its contents is replaced. */
final class BackupFolder implements AutoCloseable {
    static final String LAKE = "lake";
    static final String ERASURES = "erasures.json";
    private static final String CONTENTS = "backup.json";
    private static final String LOCK = "backup.lock";
    private static final String DUMP = "database-";
    private static final String DRAFT = ".draft";

    private final Path root;
    private final Optional<FileChannel> lock;

    private BackupFolder(Path root, Optional<FileChannel> lock) {
        this.root = root;
        this.lock = lock;
    }

    static BackupFolder forWriting(Path folder) throws IOException {
        Path root = folder.toAbsolutePath().normalize();
        if (Files.notExists(root.resolve(LOCK))
                && Files.notExists(root.resolve(CONTENTS))
                && (Files.isRegularFile(root)
                        || Folders.children(root).stream().anyMatch(child -> !child.endsWith("lost+found")))) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    root + " holds other things than a backup. Name a new or empty folder, or an earlier backup's.");
        }
        Folders.createDurably(root);
        return locked(root, false, FileChannel.open(root.resolve(LOCK), CREATE, WRITE));
    }

    /** The folder may be read-only. */
    static BackupFolder forReading(Path folder) throws IOException {
        Path root = folder.toAbsolutePath().normalize();
        if (!Files.isRegularFile(root.resolve(CONTENTS))) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    root + " is not a finished backup that this user can read: no " + CONTENTS + " was found there.");
        }
        return Files.exists(root.resolve(LOCK))
                ? locked(root, true, FileChannel.open(root.resolve(LOCK)))
                : new BackupFolder(root, Optional.empty());
    }

    private static BackupFolder locked(Path root, boolean shared, FileChannel lock) throws IOException {
        if (lock.tryLock(0, Long.MAX_VALUE, shared) == null) {
            lock.close();
            throw new AssayException(
                    ErrorCode.BUSY, "Another backup or restore is using " + root + ". Try again when it has ended.");
        }
        return new BackupFolder(root, Optional.of(lock));
    }

    Path root() {
        return root;
    }

    Optional<Contents> contents() throws IOException {
        Path file = root.resolve(CONTENTS);
        try {
            return Files.exists(file) ? Optional.of(Contents.FORMAT.read(Files.readString(file))) : Optional.empty();
        } catch (AssayException | CharacterCodingException e) {
            throw new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    file + " is damaged, or not Assay's. Use another folder. " + e.getMessage(),
                    e);
        }
    }

    Path resolve(String file) {
        Path path = root.resolve(file).normalize();
        if (!path.startsWith(root)) {
            throw new AssayException(ErrorCode.FILE_UNREADABLE, file + " is outside the backup in " + root + ".");
        }
        return path;
    }

    boolean has(Contents.Item item) {
        return resolve(item.file()).toFile().length() == item.bytes() && Files.exists(resolve(item.file()));
    }

    /** It reads the whole file. */
    boolean hasWhole(Contents.Item item) throws IOException {
        return has(item) && describe(item.file()).equals(item);
    }

    String newDump() {
        return DUMP + UUID.randomUUID() + ".dump";
    }

    /** Only its owner can read it. */
    Path create(String file) throws IOException {
        Path path = resolve(file);
        Folders.createDurably(Objects.requireNonNull(path.getParent()));
        Files.deleteIfExists(path);
        return Files.createFile(
                path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    Contents.Item store(String file, InputStream content) throws IOException {
        MessageDigest digest = Sha256.newDigest();
        long bytes;
        try (OutputStream out = new DigestOutputStream(
                new BufferedOutputStream(Files.newOutputStream(create(file)), 1 << 16), digest)) {
            bytes = content.transferTo(out);
        }
        Folders.makeDurable(resolve(file));
        return new Contents.Item(file, bytes, Sha256.hex(digest));
    }

    Contents.Item describe(String file) throws IOException {
        MessageDigest digest = Sha256.newDigest();
        try (InputStream in = new BufferedInputStream(Files.newInputStream(resolve(file)), 1 << 16)) {
            long bytes = in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return new Contents.Item(file, bytes, Sha256.hex(digest));
        }
    }

    /** Then deletes what the backup no longer has, so that an erased person leaves it too. */
    void commit(Contents contents, ErasureList erasures) throws IOException {
        replace(ERASURES, ErasureFormats.LIST.write(erasures));
        replace(CONTENTS, Contents.FORMAT.write(contents));
        Set<Path> kept =
                contents.items().stream().map(item -> resolve(item.file())).collect(Collectors.toSet());
        for (Path child : Folders.children(root)) {
            String name = String.valueOf(child.getFileName());
            if (name.equals(LAKE) || (name.startsWith(DUMP) && name.endsWith(".dump"))) {
                prune(child, kept);
            }
        }
    }

    private static void prune(Path path, Set<Path> kept) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (Path child : Folders.children(path)) {
                prune(child, kept);
            }
        }
        if (!kept.contains(path) && Folders.children(path).isEmpty()) {
            Files.delete(path);
        }
    }

    private void replace(String file, String text) throws IOException {
        store(file + DRAFT, new ByteArrayInputStream((text + "\n").getBytes(StandardCharsets.UTF_8)));
        Files.move(resolve(file + DRAFT), resolve(file), StandardCopyOption.ATOMIC_MOVE);
        Folders.makeDurable(resolve(file));
    }

    @Override
    public void close() throws IOException {
        if (lock.isPresent()) {
            lock.get().close();
        }
    }
}
