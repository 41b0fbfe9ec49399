package dev.assay.dbt.convert;

import dev.assay.api.registry.Project;
import dev.assay.core.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The files of the new project. None is written until all are known. */
public final class Output {
    private final Map<String, String> texts = new TreeMap<>();
    private final Map<String, Path> copies = new TreeMap<>();

    public void text(String path, String content) {
        texts.put(path, content.stripTrailing() + "\n");
    }

    String textOf(String path) {
        return Objects.requireNonNull(texts.get(path));
    }

    void copy(String path, Path original) {
        copies.put(path, original);
    }

    /** Without its seeds. */
    Project project() {
        return new Project(texts.entrySet().stream()
                .filter(file -> !file.getKey().startsWith(Models.UNCONVERTED))
                .map(file -> new Project.File(file.getKey(), file.getValue()))
                .toList());
    }

    public void writeTo(Path folder) throws IOException {
        for (Map.Entry<String, Path> file : copies.entrySet()) {
            // By its bytes, so that it has the usual permissions.
            try (InputStream in = Files.newInputStream(file.getValue())) {
                Files.copy(in, place(folder, file.getKey()));
            }
        }
        for (Map.Entry<String, String> file : texts.entrySet()) {
            Files.writeString(place(folder, file.getKey()), file.getValue());
        }
    }

    private static Path place(Path folder, String path) {
        Folders.create(folder.resolve(path.replaceFirst("[^/]*$", "")));
        return folder.resolve(path);
    }
}
