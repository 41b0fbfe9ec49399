package dev.assay.dbt.manifest;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A dbt project as dbt last compiled it.
 *
 * @param target the manifest's folder
 */
public record DbtProject(
        Manifest manifest,
        Manifest.Metadata metadata,
        Catalog catalog,
        Packages packages,
        Path target,
        Invocation invocation) {
    public static final String COMMAND = "`dbt docs generate && dbt compile --full-refresh`";

    static final String COMPILE = "In the dbt project, run " + COMMAND + ", and import again.";

    private static final String MANIFEST = "manifest.json";
    private static final int OLDEST_SCHEMA = 7;
    private static final int FILES_NAMED = 3;

    private record RunResults(
            Manifest.@Nullable Metadata metadata, @Nullable Invocation args) {}

    /**
     * The command that wrote the manifest, as far as it is known.
     *
     * @param fullRefresh whether incremental models were compiled as if they had no table yet
     */
    public record Invocation(String which, boolean fullRefresh) {
        static final Invocation UNKNOWN = new Invocation("", false);

        public boolean built() {
            return which.matches("run|build");
        }
    }

    /** @param given the project's folder, or its manifest */
    public static DbtProject read(Path given) {
        Path file = manifestIn(given);
        Manifest manifest = DbtJson.read(file, Manifest.class);
        Manifest.Metadata metadata = manifest.metadata();
        if (metadata == null || !metadata.dbtSchemaVersion().matches(".*/manifest/v[0-9]{1,4}\\.json")) {
            throw refusal(file + " is not a manifest of dbt's. " + COMPILE);
        }
        if (Integer.parseInt(metadata.dbtSchemaVersion().replaceAll(".*/v|\\.json", "")) < OLDEST_SCHEMA) {
            throw refusal(file + " is from a dbt before 1.3. Upgrade dbt. " + COMPILE);
        }
        Path catalog = file.resolveSibling("catalog.json");
        if (!Files.isRegularFile(catalog)) {
            throw refusal(catalog + " does not exist, and has the columns of the sources and seeds. " + COMPILE);
        }
        Path folder = Files.isDirectory(given)
                ? given
                : file.toAbsolutePath().resolve("../..").normalize();
        DbtProject project = new DbtProject(
                metadata.adapterType().equals("duckdb") ? FileSources.addedTo(manifest) : manifest,
                metadata,
                DbtJson.read(catalog, Catalog.class),
                Packages.in(folder, metadata.projectName()),
                file.resolveSibling("."),
                invocation(file.resolveSibling("run_results.json"), metadata));
        project.requireCurrent(file);
        return project;
    }

    /** As a user of this project would look for it. */
    public String fileOf(DbtNode node) {
        return packages.shown(node.packageName(), node.originalFilePath());
    }

    /** The statement that dbt last ran for the model, unless the model has changed since. */
    public Optional<String> lastRun(DbtNode model) {
        Path run =
                target.resolve("run").resolve(model.packageName()).resolve(Packages.slashed(model.originalFilePath()));
        return Optional.of(run)
                .filter(Files::isRegularFile)
                .filter(any -> packages.file(model.packageName(), model.originalFilePath())
                        .filter(source -> Staleness.isNewer(source, run))
                        .isEmpty())
                .map(Packages::text);
    }

    /** Whether a profile in the project's folder sets anything for dbt-duckdb's session. */
    public boolean hasSessionSettings() {
        Path profiles = packages.root().resolve("profiles.yml");
        return Files.isRegularFile(profiles) && Packages.text(profiles).matches("(?s).*\\bsettings\\s*:.*");
    }

    /** The file of dbt-duckdb, which names its database after that, if it is in the project's folder. */
    public Optional<Path> duckDbFile() {
        return manifest.all("model", "snapshot", "seed").stream()
                .filter(any -> metadata.adapterType().equals("duckdb"))
                .map(DbtNode::database)
                .distinct()
                .flatMap(name -> Stream.of(name + ".duckdb", name + ".db"))
                .flatMap(name -> Stream.of(name, "target/" + name, "data/" + name))
                .map(packages.root()::resolve)
                .filter(Files::isRegularFile)
                .findFirst();
    }

    private void requireCurrent(Path file) {
        List<String> uncompiled = manifest.all("model", "snapshot", "test").stream()
                .filter(node -> !node.compiled())
                .map(DbtNode::name)
                .toList();
        if (!uncompiled.isEmpty()) {
            throw refusal(file + " has no compiled SQL for " + some(uncompiled)
                    + ", as after `dbt parse` or a run of some models. " + COMPILE);
        }
        List<String> changed = new Staleness(manifest, packages, file).changedFiles();
        if (!changed.isEmpty()) {
            throw refusal(file + " is stale: " + some(changed) + " changed since dbt wrote it. " + COMPILE);
        }
        List<DbtNode> seeds = manifest.all("seed");
        if (!seeds.isEmpty() && seeds.stream().map(catalog::columnsOf).allMatch(List::isEmpty)) {
            throw refusal("catalog.json has none of the seeds, so their types are unknown. Run `dbt build` first. "
                    + COMPILE);
        }
    }

    private static Path manifestIn(Path given) {
        if (Files.isRegularFile(given)) {
            return given;
        }
        if (!Files.isDirectory(given)) {
            throw refusal(given + " does not exist. Name the folder that holds dbt_project.yml.");
        }
        // Packages publish theirs in docs/.
        return Stream.of("target", "docs")
                .map(folder -> given.resolve(folder).resolve(MANIFEST))
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseThrow(() -> refusal(
                        Files.exists(given.resolve(Packages.PROJECT_FILE))
                                ? given.resolve("target").resolve(MANIFEST) + " does not exist. " + COMPILE
                                        + " If dbt writes it elsewhere, name that file."
                                : given + " has no dbt_project.yml. Name the folder that holds it."));
    }

    private static Invocation invocation(Path results, Manifest.Metadata manifest) {
        return Optional.of(results)
                .filter(Files::isRegularFile)
                .map(file -> DbtJson.read(file, RunResults.class))
                .filter(run ->
                        run.metadata() != null && run.metadata().invocationId().equals(manifest.invocationId()))
                .map(RunResults::args)
                .orElse(Invocation.UNKNOWN);
    }

    private static String some(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(names.size(), FILES_NAMED)))
                + (names.size() > FILES_NAMED ? " and " + (names.size() - FILES_NAMED) + " more" : "");
    }

    private static AssayException refusal(String message) {
        return new AssayException(ErrorCode.FILE_UNREADABLE, message);
    }
}
