package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.PostgresTls;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import org.postgresql.Driver;

/** An administrator's hold on the PostgreSQL of a home or a deployment, for backing it up and restoring it. */
public final class Administration {
    public static final String DATABASE = PostgresUrl.DATABASE;
    public static final String ANALYST = AnalystAccess.ROLE;

    /** No dump should take as long. */
    private static final Duration LIMIT = Duration.ofDays(7);

    private static final Map<String, String> LIBPQ_NAMES = Map.of(
            "PGHOST", "PGHOST",
            "PGPORT", "PGPORT",
            "user", "PGUSER",
            "password", "PGPASSWORD",
            "sslmode", "PGSSLMODE",
            "sslrootcert", "PGSSLROOTCERT",
            "sslcert", "PGSSLCERT",
            "sslkey", "PGSSLKEY");

    private final PostgresUrl url;
    private final Properties login;
    private final Programs programs;
    private final Runnable provisioning;
    private final Secret analystsPassword;

    interface Secret {
        String read() throws IOException;
    }

    Administration(
            PostgresUrl url, Properties login, Programs programs, Runnable provisioning, Secret analystsPassword) {
        this.url = url;
        this.login = login;
        this.programs = programs;
        this.provisioning = provisioning;
        this.analystsPassword = analystsPassword;
    }

    /** Holds no secret. */
    public String url() {
        return url.forDisplay();
    }

    public Connection connect(String database) throws SQLException {
        return PostgresUrl.connect(url.forAdministrationOf(database), login);
    }

    /** To the database that the administrator's URL names, from which Assay's can be dropped. */
    public Connection connectToServer() throws SQLException {
        return PostgresUrl.connect(url.forAdministration(), login);
    }

    /** Creates the database, roles and schemas that are missing. */
    public void provision() {
        provisioning.run();
    }

    /** One of PostgreSQL's own programs, such as pg_dump, in a version that can serve a server of that one. */
    public Client client(String name, int major) {
        return new Client(programs.find(
                        name, path -> PostgresCluster.majorVersion(path).orElse(0) >= major)
                .orElseThrow(() -> new AssayException(
                        ErrorCode.SETTING_INVALID,
                        "This needs %s of PostgreSQL %d, and none was found. Put it or micromamba on PATH, and leave ASSAY_SERVERS unset."
                                .formatted(name, major)))
                .path());
    }

    public final class Client {
        private final Path program;

        private Client(Path program) {
            this.program = program;
        }

        public void run(String... arguments) throws IOException {
            run(Map.of(), arguments);
        }

        /** Logged in as {@link #ANALYST}, once that is provisioned. A role that is only set could be reset. */
        public void runAsAnalyst(String... arguments) throws IOException {
            run(Map.of("PGUSER", ANALYST, "PGPASSWORD", analystsPassword.read()), arguments);
        }

        private void run(Map<String, String> otherLogin, String... arguments) throws IOException {
            // In the environment, where other users of the machine cannot read the password.
            Map<String, String> variables = new HashMap<>(Platform.serverVariables());
            Properties given = Objects.requireNonNull(Driver.parseURL(url.forAdministration(), login));
            LIBPQ_NAMES.forEach((jdbc, libpq) ->
                    Optional.ofNullable(given.getProperty(jdbc)).ifPresent(value -> variables.put(libpq, value)));
            variables.putAll(otherLogin);
            if (PostgresTls.JAVAS_TRUST.equals(given.getProperty("sslfactory"))) {
                variables.put("PGSSLROOTCERT", "system");
            }
            List<String> words = new ArrayList<>(List.of(program.toString(), "--no-password"));
            words.addAll(List.of(arguments));
            Path log = Files.createTempFile("assay-", ".log");
            try {
                if (!new Command(words, variables).succeeds(Objects.requireNonNull(log.getParent()), log, LIMIT)) {
                    throw new AssayException(
                            ErrorCode.STACK_FAILED,
                            program.getFileName() + " failed: "
                                    + new String(Files.readAllBytes(log), StandardCharsets.UTF_8).strip());
                }
            } finally {
                Files.delete(log);
            }
        }
    }
}
