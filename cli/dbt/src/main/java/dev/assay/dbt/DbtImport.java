package dev.assay.dbt;

import dev.assay.api.registry.Project;
import dev.assay.core.AssayException;
import dev.assay.core.Folders;
import dev.assay.dbt.compare.Comparer;
import dev.assay.dbt.compare.Comparison;
import dev.assay.dbt.compare.Published;
import dev.assay.dbt.convert.Conversion;
import dev.assay.dbt.convert.Names;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.manifest.DbtProject;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.report.Report;
import dev.assay.dbt.report.ReportText;
import dev.assay.dbt.warehouse.Warehouse;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.ForeignTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One dbt project on its way into a folder. It changes nothing of dbt's. */
public final class DbtImport implements AutoCloseable {
    private final DbtProject dbt;
    private final Names names;
    private final Map<String, String> environment;
    private final EngineSettings settings;
    private final ForeignTables duckDb;
    private @Nullable Warehouse warehouse;

    /** @param project its folder, or its manifest */
    public DbtImport(Path project, Map<String, String> environment) throws IOException {
        this.dbt = DbtProject.read(project);
        this.names = new Names(dbt.manifest());
        this.environment = environment;
        this.settings = new EngineSettings(Files.createTempDirectory("assay-"), "2GB");
        this.duckDb = new ForeignTables(settings);
        duckDb.findFilesIn(dbt.packages().root());
    }

    /** @param database a DuckDB file or a PostgreSQL URL */
    public void connect(String database) throws IOException {
        warehouse = Warehouse.at(database, dbt, duckDb, settings.scratch(), environment);
    }

    /** @param folder is empty, or does not exist */
    public Report writeTo(Path folder) throws IOException {
        Conversion conversion = Conversion.of(dbt, names, settings, duckDb);
        conversion.output().writeTo(folder);
        for (DbtNode snapshot : bringSnapshots(folder)) {
            conversion
                    .report()
                    .note(
                            Note.Kind.TO_DO,
                            dbt.fileOf(snapshot),
                            "The history of " + snapshot.name()
                                    + " is still in dbt's database, and its model waits for that. Import again into the same folder with --compare, or export the table as seeds/"
                                    + names.pastOf(snapshot) + ".csv.");
        }
        Report report = conversion
                .report()
                .build(dbt.metadata().projectName(), dbt.metadata().adapterType());
        Files.writeString(Folders.create(folder).resolve(Report.FILE), new ReportText(report).markdown());
        return report;
    }

    /** Makes a seed of each snapshot's table that has none yet. Gives those that are still without. */
    public List<DbtNode> bringSnapshots(Path folder) throws IOException {
        List<DbtNode> missing = new ArrayList<>();
        for (DbtNode snapshot : dbt.manifest().all("snapshot")) {
            String past = names.pastOf(snapshot);
            Path seeds = folder.resolve("seeds");
            if (Files.exists(folder.resolve("contracts/seeds/" + past + ".yaml")) && !holds(seeds, past)) {
                Optional<String> rows = rowsOf(snapshot);
                if (rows.isPresent()) {
                    duckDb.writeParquet(
                            "(SELECT *, now() AS " + Names.EXPORTED_AT + " FROM " + rows.get() + ")",
                            Folders.create(seeds).resolve(past + ".parquet"));
                } else {
                    missing.add(snapshot);
                }
            }
        }
        return missing;
    }

    /** After {@link #connect}. */
    public Comparison compare(Project compiled, Map<String, Path> seeds, Optional<Published> stack) throws IOException {
        return new Comparer(dbt, names, Optional.ofNullable(warehouse).orElseThrow(), duckDb, settings)
                .compare(compiled, seeds, stack);
    }

    @Override
    public void close() {
        duckDb.close();
        Folders.deleteTree(settings.scratch());
    }

    private Optional<String> rowsOf(DbtNode snapshot) throws IOException {
        Optional<Path> own = dbt.duckDbFile();
        if (warehouse == null && own.isPresent()) {
            try {
                connect(own.get().toAbsolutePath().toString());
            } catch (AssayException inUse) {
                return Optional.empty();
            }
        }
        return warehouse == null ? Optional.empty() : warehouse.rowsOf(snapshot);
    }

    private static boolean holds(Path path, String dataset) {
        return Files.isDirectory(path)
                ? Folders.children(path).stream().anyMatch(child -> holds(child, dataset))
                : String.valueOf(path.getFileName()).startsWith(dataset + ".");
    }
}
