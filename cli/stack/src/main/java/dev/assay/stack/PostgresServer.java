package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.PostgresTls;
import dev.assay.core.Service;
import dev.assay.core.TlsFault;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The stack's PostgreSQL, its own or an external one. */
final class PostgresServer implements Member {
    static final String NAME = "postgres";

    private static final String PASSWORD_REFUSED = "28P01";

    private final Home home;
    private final ProcessTable processes;
    private final int port;
    private final boolean external;
    private final PostgresUrl url;
    private final @Nullable StackTls tls;

    PostgresServer(Home home, Addresses addresses, ProcessTable processes) {
        String externalUrl = addresses.postgresUrl();
        this.home = home;
        this.processes = processes;
        this.port = addresses.ports().port(ServerPort.POSTGRES);
        this.external = externalUrl != null;
        this.tls = addresses.tls();
        String given = externalUrl != null
                ? externalUrl
                : "jdbc:postgresql://" + addresses.ports().address(ServerPort.POSTGRES) + "/postgres";
        this.url = new PostgresUrl(tls == null ? given : PostgresTls.verified(given, addresses.ca()));
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String url() {
        return url.forDisplay();
    }

    @Override
    public Optional<String> externalSetting() {
        return external ? Optional.of(Addresses.POSTGRES_URL) : Optional.empty();
    }

    @Override
    public Optional<Launch> plan(Programs programs) throws IOException {
        PostgresCluster cluster = new PostgresCluster(home);
        Programs.Program program = programs.postgres(cluster.neededMajorVersion());
        return Optional.of(new Launch(program.origin(), List.of(port), () -> {
            Optional<ProcessTable.Entry> last = processes.last(NAME);
            if (last.isPresent()) {
                cluster.disownLock(last.get().process());
            }
            return cluster.prepare(program.path(), port, tls);
        }));
    }

    @Override
    public Optional<String> trouble() throws IOException {
        try (Connection connection = connect(url.forAdministration())) {
            return connection.isValid(5) ? Optional.empty() : Optional.of("it does not answer");
        } catch (SQLException e) {
            // A server that refuses the password is up, and no wait will help: provisioning reports it.
            return !external && PASSWORD_REFUSED.equals(e.getSQLState())
                    ? Optional.empty()
                    : Optional.of(TlsFault.behind(e).map(TlsFault::advice).orElse(String.valueOf(e.getMessage())));
        }
    }

    /** SIGINT is PostgreSQL's fast shutdown. On SIGTERM it would wait for every client to leave. */
    @Override
    public void askToStop(ProcessHandle process) {
        if (new Command(List.of("sh", "-c", "kill -INT " + process.pid()))
                .output()
                .isEmpty()) {
            process.destroy();
        }
    }

    DatabaseLogin login(Service service) throws IOException {
        return new DatabaseLogin(url.forServices(), service.schema(), home.secret(secretName(service.schema())));
    }

    AnalystAccess analyst() {
        return new AnalystAccess(
                external ? url() : url.forServices(),
                AnalystAccess.ROLE,
                home.secretFile(secretName(AnalystAccess.ROLE)));
    }

    void provision() throws IOException {
        Map<String, String> passwords = new TreeMap<>();
        passwords.put(AnalystAccess.ROLE, home.ensureSecret(secretName(AnalystAccess.ROLE)));
        for (Service service : Service.values()) {
            passwords.put(service.schema(), home.ensureSecret(secretName(service.schema())));
        }
        try {
            try (Connection server = connect(url.forAdministration())) {
                Provisioning.createDatabase(server);
            }
            try (Connection database = connect(url.forAdministrationOfAssay())) {
                if (external) {
                    Provisioning.claim(database, home.ensureSecret("home-id"));
                }
                Provisioning.createRolesAndSchemas(database, passwords);
            }
        } catch (SQLException e) {
            String hint = external
                    ? "The user in " + Addresses.POSTGRES_URL + " needs CREATEDB and CREATEROLE."
                    : "Its password is read from %s, and its log is %s."
                            .formatted(home.secretFile(PostgresCluster.ADMIN_SECRET), home.log(NAME));
            throw new AssayException(
                    ErrorCode.STACK_FAILED,
                    "Could not set up postgres at %s: %s\n%s".formatted(url(), e.getMessage(), hint),
                    e);
        }
    }

    Administration administration(Programs programs, Runnable provisioning) throws IOException {
        return new Administration(
                url, administrator(), programs, provisioning, () -> home.secret(secretName(AnalystAccess.ROLE)));
    }

    private Connection connect(String jdbcUrl) throws IOException, SQLException {
        return PostgresUrl.connect(jdbcUrl, administrator());
    }

    private Properties administrator() throws IOException {
        Properties properties = new Properties();
        if (!external) {
            // A mode in the URL overrides it.
            properties.setProperty("sslmode", "disable");
            properties.setProperty("user", PostgresCluster.ADMIN);
            properties.setProperty("password", home.secret(PostgresCluster.ADMIN_SECRET));
        }
        return properties;
    }

    private static String secretName(String role) {
        return role + "-password";
    }
}
