package dev.assay.sql.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DuckDB's parser and printer. No SQL that is given to them is run. */
public final class DuckDbParser {
    private static @Nullable Connection connection;

    private DuckDbParser() {}

    public static List<String> selects() throws IOException {
        try (InputStream in = DuckDbParser.class.getResourceAsStream("/selects.sql")) {
            return new String(in.readAllBytes(), UTF_8).lines().skip(1).toList();
        }
    }

    public static String json(String sql) {
        return ask("SELECT json_serialize_sql(?::VARCHAR)::VARCHAR", sql);
    }

    static String sql(String json) {
        return ask("SELECT json_deserialize_sql(?::JSON)", json);
    }

    private static synchronized String ask(String question, String argument) {
        try {
            if (connection == null) {
                connection = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
            }
            try (PreparedStatement statement = connection.prepareStatement(question)) {
                statement.setString(1, argument);
                try (ResultSet answer = statement.executeQuery()) {
                    answer.next();
                    return answer.getString(1);
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
