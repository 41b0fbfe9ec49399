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
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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

    /** One whose changes can be captured. */
    public static TestPostgres withLogicalLog(Path folder) throws SQLException {
        TestPostgres postgres = new TestPostgres(folder);
        postgres.execute("ALTER SYSTEM SET wal_level = logical");
        postgres.stack.down();
        postgres.start();
        return postgres;
    }

    public void start() {
        stack.upPostgres(line -> {});
    }

    /** Restarts it with TLS for the clients that ask, even with a certificate that a stack would refuse. */
    public void offer(TestCertificate certificate) throws IOException, SQLException {
        Path data = home.resolve("postgres/data");
        Disk.writePrivately(data.resolve("server.crt"), Files.readString(certificate.certificate()));
        Disk.writePrivately(data.resolve("server.key"), Files.readString(certificate.key()));
        PostgresAccount.forData(data).own(data.resolve("server.crt"));
        PostgresAccount.forData(data).own(data.resolve("server.key"));
        execute("ALTER SYSTEM SET ssl = on");
        stack.down();
        start();
    }

    /** As a power cut would, but for what the operating system has yet to write. */
    public void kill() {
        ProcessHandle server = stack.status().services().stream()
                .filter(process -> process.name().equals(PostgresServer.NAME))
                .findFirst()
                .flatMap(process -> ProcessHandle.of(process.pid()))
                .orElseThrow();
        List<ProcessHandle> all =
                Stream.concat(Stream.of(server), server.descendants()).toList();
        all.forEach(ProcessHandle::destroyForcibly);
        server.onExit().join();
    }

    /** As the administrator, in the database {@code postgres}. */
    public void execute(String sql) throws SQLException {
        try (Connection connection = connectAsAdministrator();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The first column of each row. */
    public List<String> texts(String sql) throws SQLException {
        try (Connection connection = connectAsAdministrator();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> texts = new ArrayList<>();
            while (rows.next()) {
                texts.add(rows.getString(1));
            }
            return texts;
        }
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
