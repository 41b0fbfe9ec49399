package dev.assay.api.registry;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files of a project's folder, or some of them.
 *
 * @param folder where the stack's machine has it, for a drop folder that is named from there
 */
public record Project(List<File> files, @Nullable String folder) {
    public Project(List<File> files) {
        this(files, null);
    }

    /** @param path within the project, with forward slashes, such as {@code gold/daily_revenue.sql} */
    public record File(String path, String content) {}
}
