package dev.assay.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.Project;
import dev.assay.core.Finding;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.SqlParser;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compiles with DuckDB's parser, and runs SQL in a plain DuckDB. */
final class TestProjects implements AutoCloseable {
    private final SqlParser parser;
    private final Connection duckdb;

    TestProjects(Path scratch) throws SQLException {
        parser = new SqlParser(new EngineSettings(scratch, "1GB"));
        duckdb = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
        run("""
                CREATE SCHEMA silver;
                CREATE TABLE silver.t AS FROM (VALUES (1, 2, 'a'), (3, NULL, 'b'), (-4, 5, NULL), (0, 0, 'c')) v(a, b, s);
                CREATE TABLE silver.u AS FROM (VALUES (1, 10), (3, 30), (5, 50)) v(a, e)
                """);
    }

    static Project of(String... pathsAndContents) {
        return new Project(IntStream.range(0, pathsAndContents.length / 2)
                .mapToObj(i -> new Project.File(pathsAndContents[2 * i], pathsAndContents[2 * i + 1]))
                .toList());
    }

    Compiled compile(Project project, @Nullable String environment) {
        return new ProjectCompiler(parser::parse, parser::isBuiltIn).compile(project, environment);
    }

    /** The SQL of the project's last file. */
    String sql(Project project, @Nullable String environment) {
        Compiled compiled = compile(project, environment);
        assertThat(compiled.findings()).isEmpty();
        List<Project.File> files = compiled.project().files();
        return files.get(files.size() - 1).content();
    }

    String errors(Project project) {
        return compile(project, null).findings().stream().map(Finding::toString).collect(Collectors.joining("\n"));
    }

    void run(String sql) throws SQLException {
        try (Statement statement = duckdb.createStatement()) {
            statement.execute(sql);
        }
    }

    List<String> rows(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = duckdb.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<String> cells = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    cells.add(String.valueOf(result.getObject(column)));
                }
                rows.add(String.join("|", cells));
            }
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        parser.close();
        duckdb.close();
    }
}
