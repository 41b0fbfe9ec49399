package dev.assay.bench;

import dev.assay.core.Folders;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.stream.Stream;

/** A script over one DuckDB file, with DuckDB's default settings. It runs in this process, so it pays no start-up. */
record Baseline(Script script, Path folder) implements Contender {
    @Override
    public void load(Path file) {
        run(statements(file));
    }

    Stream<String> statements(Path file) {
        return Stream.concat(Stream.of(setting("VARIABLE file", file.toString())), script.statements().stream());
    }

    static String setting(String name, String value) {
        return "SET " + name + " = '" + value.replace("'", "''") + "'";
    }

    void run(Stream<String> statements) {
        try (Connection connection = DriverManager.getConnection(url());
                Statement statement = connection.createStatement()) {
            for (String sql : statements.toList()) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException("The baseline failed: " + e.getMessage(), e);
        }
    }

    @Override
    public Answer answer() {
        return Jdbc.rows(
                        url(),
                        new Properties(),
                        Answer.query("silver", "quarantine", "gold"),
                        row -> new Answer(row.getLong(1), row.getLong(2), row.getLong(3), row.getBigDecimal(4)))
                .get(0);
    }

    @Override
    public void close() {
        Folders.deleteTree(folder);
    }

    String url() {
        return "jdbc:duckdb:" + Folders.create(folder).resolve("baseline.db");
    }
}
