package dev.assay.ingest.bronze;

import dev.assay.core.Folders;
import dev.assay.engine.Engine;
import dev.assay.engine.Vault;
import dev.assay.formats.input.TextPart;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Holds a batch's parts in scratch and seals them several at a time, so that a cell which many have is sealed once. */
final class ClearParts implements AutoCloseable {
    /** Some 2 GB of a large file. */
    private static final int AT_ONCE = 16;

    private final Path folder;
    private final Consumer<List<Vault.Clear>> sealer;
    private final List<Vault.Clear> held = new ArrayList<>();

    ClearParts(Path folder, Consumer<List<Vault.Clear>> sealer) {
        this.folder = Folders.create(folder);
        this.sealer = sealer;
    }

    void add(TextPart part, Engine.TextOrigin origin) {
        try {
            Path file = Files.move(part.file(), folder.resolve(held.size() + ".csv"));
            held.add(new Vault.Clear(part.movedTo(file), origin));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (held.size() == AT_ONCE) {
            seal();
        }
    }

    void seal() {
        if (!held.isEmpty()) {
            sealer.accept(List.copyOf(held));
            held.forEach(each -> Folders.deleteTree(each.part().file()));
            held.clear();
        }
    }

    @Override
    public void close() {
        Folders.deleteTree(folder);
    }
}
