package dev.assay.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A BI tool: it connects as {@code status} says. */
final class Analyst implements AutoCloseable {
    private final Connection connection;

    Analyst(Stack stack) throws IOException, SQLException {
        JsonNode serving = stack.assay("status", "--json").exits(0).json().path("serving");
        connection = DriverManager.getConnection(
                serving.path("jdbc_url").asText(),
                serving.path("user").asText(),
                Files.readString(Path.of(serving.path("password_file").asText()))
                        .strip());
    }

    /** Each row's cells, joined by commas. */
    List<String> rows(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<String> cells = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    cells.add(result.getString(i));
                }
                rows.add(String.join(",", cells));
            }
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
