package dev.assay.bench;

import dev.assay.core.Folders;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A script over one DuckDB file, with DuckDB's default settings. It runs in this process, so it pays no start-up. */
record Baseline(Script script, Path folder) implements Contender {
    @Override
    public void load(Path file) {
        try (Connection connection = open();
                Statement statement = connection.createStatement()) {
            statement.execute("SET VARIABLE file = '" + file.toString().replace("'", "''") + "'");
            for (String sql : script.statements()) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException("The baseline failed: " + e.getMessage(), e);
        }
    }

    @Override
    public Answer answer() {
        try (Connection connection = open();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(Answer.query("silver", "quarantine", "gold"))) {
            row.next();
            return new Answer(row.getLong(1), row.getLong(2), row.getLong(3), row.getBigDecimal(4));
        } catch (SQLException e) {
            throw new IllegalStateException("The baseline's answer could not be read: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        Folders.deleteTree(folder);
    }

    private Connection open() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:duckdb:" + Folders.create(folder).resolve("baseline.db"));
    }
}
