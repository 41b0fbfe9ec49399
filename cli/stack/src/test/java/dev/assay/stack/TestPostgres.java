package dev.assay.stack;

import dev.assay.core.Service;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** The embedded PostgreSQL, provisioned as for a stack, for the tests that need no other server. */
public final class TestPostgres implements AutoCloseable {
    private final Path home;
    private final LocalStack stack;
    private final AnalystAccess analyst;

    public TestPostgres(Path folder) {
        Path checkout = Path.of(System.getProperty("assay.root"));
        home = folder.resolve("home");
        stack = new LocalStack(StackSettings.fromEnvironment(
                Map.of(
                        "ASSAY_SERVERS", "embedded",
                        "ASSAY_PROGRAMS",
                                checkout.resolve("cli/stack/target/programs").toString(),
                        "ASSAY_PORT", Integer.toString(PortBlock.findFree().first()),
                        "ASSAY_HOME", home.toString()),
                checkout));
        stack.upPostgres(line -> {});
        analyst = stack.status().analyst();
    }

    /** Its host and port. */
    public String address() {
        return URI.create(stack.login(Service.INGEST).jdbcUrl().substring("jdbc:".length()))
                .getAuthority();
    }

    public DatabaseLogin login(Service service) {
        return stack.login(service);
    }

    public Connection connect(Service service) throws SQLException {
        DatabaseLogin login = stack.login(service);
        return DriverManager.getConnection(login.jdbcUrl(), login.user(), login.password());
    }

    public Connection connectAsAnalyst() throws SQLException {
        return DriverManager.getConnection(analyst.jdbcUrl(), analyst.user(), secret(analyst.passwordFile()));
    }

    /** To the database {@code postgres}. */
    public Connection connectAsAdministrator() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://" + address() + "/postgres",
                "postgres",
                secret(home.resolve("secrets/postgres-password")));
    }

    /** @param migration the name of a Flyway script on the class path */
    public void migrate(Service service, String migration) throws IOException, SQLException {
        try (InputStream script = TestPostgres.class.getResourceAsStream("/db/migration/" + migration);
                Connection connection = connect(service);
                Statement statement = connection.createStatement()) {
            statement.execute(new String(script.readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    @Override
    public void close() {
        stack.down();
    }

    private static String secret(Path file) {
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
