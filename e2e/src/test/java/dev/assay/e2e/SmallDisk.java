package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;

/** A file system that can be filled without harm to the machine. Where it cannot be mounted, it is a plain folder. */
final class SmallDisk implements AutoCloseable {
    final Path root;
    final boolean mounted;

    SmallDisk(int megabytes) throws IOException {
        root = Files.createTempDirectory("assay-disk-");
        mounted = run("mount -t tmpfs -o size=" + megabytes + "m tmpfs \"$0\"").status() == 0;
    }

    /** Takes all the space that is free. */
    void fill() {
        assertThat(mounted).isTrue();
        byte[] block = new byte[1 << 20];
        try (OutputStream ballast =
                Files.newOutputStream(ballast(), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            while (true) {
                ballast.write(block);
            }
        } catch (IOException full) {
            assertThat(full).hasMessageContaining("No space left");
        }
    }

    long usedMegabytes() {
        return (root.toFile().getTotalSpace() - root.toFile().getFreeSpace()) >> 20;
    }

    void free() throws IOException {
        Files.deleteIfExists(ballast());
    }

    private Path ballast() {
        return root.resolve("ballast");
    }

    /** Only CI is expected to lend root's rights. */
    private Result run(String command) {
        String script = "[ $(id -u) = 0 ] || as_root=${CI:+sudo -n}; $as_root " + command;
        return Result.of(List.of("sh", "-c", script, root.toString()), Map.of(), Stack.ROOT.resolve("e2e/target"));
    }

    @Override
    public void close() {
        if (mounted) {
            run("umount -l \"$0\"").exits(0);
        }
        Folders.deleteTree(root);
    }
}
