package dev.assay.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Reads an answer from DuckDB or PostgreSQL. */
final class Jdbc {
    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private Jdbc() {}

    static <T> List<T> rows(String url, Properties login, String sql, Reader<T> reader) {
        try (Connection connection = DriverManager.getConnection(url, login);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            List<T> rows = new ArrayList<>();
            while (row.next()) {
                rows.add(reader.read(row));
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException("An answer could not be read from " + url + ": " + e.getMessage(), e);
        }
    }
}
