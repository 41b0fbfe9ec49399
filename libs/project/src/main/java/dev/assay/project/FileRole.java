package dev.assay.project;

import dev.assay.api.registry.Project;
import java.util.Locale;

/** What a file's path says that it is. */
public enum FileRole {
    SETTINGS("assay\\.ya?ml"),
    CONTRACT("contracts/.*\\.(ya?ml|json)"),
    MODEL("(silver|gold|platinum)/.*\\.sql"),
    MODEL_CONTRACT("(silver|gold|platinum)/.*\\.(ya?ml|json)"),
    MACROS("macros/.*\\.sql"),
    /** A project lists it with no content, so that a selector can name it. Its rows go to ingest-service. */
    SEED("seeds/.*");

    private final String paths;

    FileRole(String paths) {
        this.paths = "(?is)" + paths;
    }

    public boolean has(Project.File file) {
        return file.path().matches(paths);
    }

    /** The table or the dataset that a model's or a seed's file is named for. */
    public static String nameOf(String path) {
        return path.replaceFirst("(?s).*/", "").replaceFirst("(?s)\\..*", "").toLowerCase(Locale.ROOT);
    }
}
