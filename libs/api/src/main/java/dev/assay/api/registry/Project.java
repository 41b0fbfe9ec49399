package dev.assay.api.registry;

import dev.assay.api.checks.Acceptance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files of a project's folder, or some of them.
 *
 * @param folder where the stack's machine has it, for a drop folder that is named from there
 * @param accept the failed checks that applying it lets through, in the runs that it starts too
 * @param select which models, datasets and seeds to apply, as in {@code +orders tag:daily}; null for all
 * @param seeds the datasets that its seeds fill
 */
public record Project(
        List<File> files,
        @Nullable String folder,
        @Nullable Acceptance accept,
        @Nullable String select,
        List<Seed> seeds) {
    public Project(
            List<File> files,
            @Nullable String folder,
            @Nullable Acceptance accept,
            @Nullable String select,
            @Nullable List<Seed> seeds) {
        this.files = files;
        this.folder = folder;
        this.accept = accept;
        this.select = select;
        this.seeds = seeds == null ? List.of() : seeds;
    }

    public Project(List<File> files) {
        this(files, null);
    }

    public Project(List<File> files, @Nullable String folder) {
        this(files, folder, null, null, List.of());
    }

    public Project accepting(@Nullable Acceptance checks) {
        return new Project(files, folder, checks, select, seeds);
    }

    public Project selecting(@Nullable String selector) {
        return new Project(files, folder, accept, selector, seeds);
    }

    public Project with(List<File> others) {
        return new Project(others, folder, accept, select, seeds);
    }

    public Project seeding(List<Seed> datasets) {
        return new Project(files, folder, accept, select, datasets);
    }

    /** @param replaces the batch of the dataset's last seed, if the project has another file that is yet to be loaded */
    public record Seed(String dataset, @Nullable Long replaces) {}

    /** @param path within the project, with forward slashes, such as {@code gold/daily_revenue.sql} */
    public record File(String path, String content) {}
}
