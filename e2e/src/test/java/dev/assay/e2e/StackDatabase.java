package dev.assay.e2e;

import dev.assay.core.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A stack's PostgreSQL, as its administrator. Each call connects anew, since the server may have been killed. */
record StackDatabase(Stack stack) {
    void execute(String... statements) throws IOException, SQLException {
        try (Connection database = connect();
                Statement statement = database.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** The first column of each row. */
    List<String> texts(String query) throws IOException, SQLException {
        try (Connection database = connect();
                Statement statement = database.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> texts = new ArrayList<>();
            while (rows.next()) {
                texts.add(rows.getString(1));
            }
            return texts;
        }
    }

    private Connection connect() throws IOException, SQLException {
        return DriverManager.getConnection(
                stack.login(Service.QUERY).jdbcUrl(),
                "postgres",
                Files.readString(stack.home.resolve("secrets/postgres-password"))
                        .strip());
    }
}
