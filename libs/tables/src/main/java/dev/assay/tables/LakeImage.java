package dev.assay.tables;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** The tables of a catalog, with their files in a folder that need not be where their metadata says. */
public final class LakeImage {
    private final List<CatalogEntry> catalog;
    private final Function<LakePath, Path> files;
    private final Consumer<RuntimeException> onDamage;

    /**
     * @param files gives a file of metadata just before it is read
     * @param onDamage hears of each that cannot be read; if it returns, what that one names is left out
     */
    public LakeImage(List<CatalogEntry> catalog, Function<LakePath, Path> files, Consumer<RuntimeException> onDamage) {
        this.catalog = catalog;
        this.files = files;
        this.onDamage = onDamage;
    }

    /** The catalog's entries, and the commits that silver's followers have yet to make. */
    public List<CatalogEntry> roots() {
        List<CatalogEntry> roots = new ArrayList<>(catalog);
        Map<List<Object>, CatalogEntry> byName =
                catalog.stream().collect(Collectors.toMap(LakeImage::nameOf, entry -> entry));
        for (CatalogEntry leader : catalog) {
            read(leader).stream()
                    .flatMap(table -> JointCommit.unfinished(
                            table,
                            follower -> Optional.ofNullable(byName.get(nameOf(leader.of(follower))))
                                    .flatMap(this::read)))
                    .map(leader::of)
                    .forEach(roots::add);
        }
        return roots;
    }

    /** With its own file of metadata. */
    public Map<LakePath, ReachableFiles.Kind> filesOf(CatalogEntry root) {
        Map<LakePath, ReachableFiles.Kind> all = new HashMap<>();
        all.put(root.pathOf(root.metadataFile()), ReachableFiles.Kind.METADATA);
        read(root)
                .ifPresent(table -> ReachableFiles.of(table, new Redirected(root), onDamage)
                        .forEach((location, kind) -> all.put(root.pathOf(location), kind)));
        return all;
    }

    private Optional<TableMetadata> read(CatalogEntry entry) {
        try {
            return Optional.of(TableMetadataParser.read(new Redirected(entry), entry.metadataFile()));
        } catch (RuntimeException damage) {
            onDamage.accept(damage);
            return Optional.empty();
        }
    }

    private static List<Object> nameOf(CatalogEntry entry) {
        return List.of(entry.catalog(), entry.table());
    }

    /** It goes by no length that a manifest gives, since a relocation that was cut short may have changed it. */
    private final class Redirected implements FileIO {
        private final CatalogEntry table;

        Redirected(CatalogEntry table) {
            this.table = table;
        }

        @Override
        public InputFile newInputFile(String location) {
            return org.apache.iceberg.Files.localInput(
                    files.apply(table.pathOf(location)).toFile());
        }

        @Override
        public OutputFile newOutputFile(String location) {
            throw new UnsupportedOperationException("An image is only read");
        }

        @Override
        public void deleteFile(String location) {
            throw new UnsupportedOperationException("An image is only read");
        }

        @Override
        public Map<String, String> properties() {
            return Map.of();
        }
    }
}
