package dev.assay.dbt;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.api.registry.Project;
import dev.assay.core.Json;
import dev.assay.dbt.compare.Comparison;
import dev.assay.dbt.report.Report;
import dev.assay.project.FileRole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A copy of src/test/dbt/rentals as dbt left it, with its manifest, catalog and database. */
record Rentals(Path dbt, Path assay) {
    static Rentals in(Path folder) throws IOException, SQLException {
        Rentals rentals = new Rentals(folder.resolve("dbt"), folder.resolve("assay"));
        Path original = Path.of("src/test/dbt/rentals");
        for (Path file : filesIn(original)) {
            Path copy = rentals.dbt.resolve(original.relativize(file).toString().replaceFirst("^recorded", "target"));
            Files.createDirectories(copy.getParent());
            Files.copy(file, copy);
        }
        rentals.execute(Files.readString(rentals.dbt.resolve("target/tables.sql")));
        return rentals;
    }

    Path database() {
        return dbt.resolve("rentals.duckdb");
    }

    void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + database());
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    void edit(String id, Consumer<ObjectNode> change) throws IOException {
        Path file = dbt.resolve("target/manifest.json");
        ObjectNode manifest = (ObjectNode) Json.MAPPER.readTree(file.toFile());
        change.accept((ObjectNode) manifest.path("nodes").path(id));
        Json.MAPPER.writeValue(file.toFile(), manifest);
    }

    /** As if the file had been changed and compiled again. */
    void recompile(String model, String raw, String compiled) throws IOException {
        List<String> path = new ArrayList<>();
        edit(
                "model.rentals." + model,
                node -> path.add(node.put("raw_code", raw)
                        .put("compiled_code", compiled)
                        .path("original_file_path")
                        .asText()));
        Files.writeString(dbt.resolve(path.get(0)), raw);
    }

    Report convert() throws IOException {
        try (DbtImport dbtImport = new DbtImport(dbt, Map.of())) {
            return dbtImport.writeTo(assay);
        }
    }

    Comparison compare() throws IOException {
        Map<String, Path> seeds = new HashMap<>();
        filesIn(assay.resolve("seeds")).forEach(file -> seeds.put(FileRole.nameOf(file.toString()), file));
        try (DbtImport dbtImport = new DbtImport(dbt, Map.of())) {
            dbtImport.connect(database().toString());
            dbtImport.bringSnapshots(assay);
            return dbtImport.compare(project(), seeds, Optional.empty());
        }
    }

    Project project() throws IOException {
        List<Project.File> files = new ArrayList<>();
        for (Path file : filesIn(assay)) {
            String path = assay.relativize(file).toString();
            if (!path.matches("(seeds|unconverted)/.*")) {
                files.add(new Project.File(path, Files.readString(file)));
            }
        }
        return new Project(files);
    }

    String text(String path) throws IOException {
        return Files.readString(assay.resolve(path));
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
