package dev.assay.api.registry;

import dev.assay.api.checks.Acceptance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files of a project's folder, or some of them.
 *
 * @param folder where the stack's machine has it, for a drop folder that is named from there
 * @param accept the failed checks that applying it lets through, in the runs that it starts too
 */
public record Project(
        List<File> files, @Nullable String folder, @Nullable Acceptance accept) {
    public Project(List<File> files) {
        this(files, null, null);
    }

    public Project(List<File> files, @Nullable String folder) {
        this(files, folder, null);
    }

    public Project accepting(@Nullable Acceptance checks) {
        return new Project(files, folder, checks);
    }

    /** @param path within the project, with forward slashes, such as {@code gold/daily_revenue.sql} */
    public record File(String path, String content) {}
}
