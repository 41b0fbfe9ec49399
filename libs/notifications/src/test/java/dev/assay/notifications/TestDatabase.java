package dev.assay.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.core.Service;
import dev.assay.stack.DatabaseLogin;
import dev.assay.stack.LocalStack;
import dev.assay.stack.PortBlock;
import dev.assay.stack.StackSettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.jdbi.v3.core.Jdbi;

/** A PostgreSQL server with the outbox's tables, reached as the contract service. */
final class TestDatabase implements AutoCloseable {
    private final LocalStack stack;

    TestDatabase(Path folder) {
        Path checkout = Path.of(System.getProperty("assay.root"));
        stack = new LocalStack(StackSettings.fromEnvironment(
                Map.of(
                        "ASSAY_HOME", folder.resolve("home").toString(),
                        "ASSAY_PORT", Integer.toString(PortBlock.findFree().first()),
                        "ASSAY_SERVERS", "embedded",
                        "ASSAY_PROGRAMS",
                                checkout.resolve("cli/stack/target/programs").toString()),
                checkout));
    }

    Jdbi start() throws IOException, SQLException {
        stack.upPostgres(line -> {});
        try (InputStream migration = Outbox.class.getResourceAsStream("/db/migration/V2__outbox.sql");
                Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(new String(migration.readAllBytes(), UTF_8));
        }
        return Jdbi.create(this::connect);
    }

    Connection connect() throws SQLException {
        DatabaseLogin login = stack.login(Service.CONTRACT);
        return DriverManager.getConnection(login.jdbcUrl(), login.user(), login.password());
    }

    @Override
    public void close() {
        stack.down();
    }
}
