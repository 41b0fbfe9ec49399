package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A home's PostgreSQL data folder, and the command that serves it. */
final class PostgresCluster {
    static final String ADMIN = "postgres";
    static final String ADMIN_SECRET = "postgres-password";

    private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) (\\d+)");
    private static final Duration INIT_LIMIT = Duration.ofMinutes(3);

    private final Home home;
    private final Path folder;
    private final Path data;

    PostgresCluster(Home home) {
        this.home = home;
        this.folder = home.data(PostgresServer.NAME);
        this.data = folder.resolve("data");
    }

    static Optional<Integer> majorVersion(Path program) {
        return new Command(List.of(program.toString(), "--version"))
                .output()
                .map(VERSION::matcher)
                .filter(Matcher::find)
                .map(version -> Integer.valueOf(version.group(1)));
    }

    /** A new home takes the embedded server's version, so that it can start on any machine. */
    int neededMajorVersion() throws IOException {
        if (Files.notExists(data)) {
            return EmbeddedPostgres.MAJOR;
        }
        Path file = data.resolve("PG_VERSION");
        String version = Files.readString(file).strip();
        if (!version.matches("[0-9]{1,3}")) {
            throw new AssayException(ErrorCode.STACK_FAILED, file + " is damaged. Restore the home from a backup.");
        }
        return Integer.parseInt(version);
    }

    Command prepare(Path postgres, int port, @Nullable StackTls tls) throws IOException {
        PostgresAccount account = PostgresAccount.forData(data);
        if (Files.notExists(data)) {
            initialise(Platform.executable(postgres.resolveSibling(""), "initdb"), account);
        }
        account.own(data);
        List<String> arguments = new ArrayList<>(List.of(
                "--port=" + port,
                "--listen_addresses=" + PortBlock.HOST,
                "--unix_socket_directories=",
                "--fsync=on",
                "--max_connections=200",
                // A release changes all its copies in one transaction.
                "--max_locks_per_transaction=256",
                "--timezone=UTC",
                "--log_timezone=UTC"));
        Path copies = folder.resolve("tls");
        Disk.deleteTree(copies);
        if (tls != null) {
            arguments.addAll(onlyTls(tls, copies));
            account.own(copies);
        }
        return account.command(postgres, data, arguments);
    }

    /** PostgreSQL gets copies, since it takes only a key that its own account owns and nobody else may read. */
    private static List<String> onlyTls(StackTls tls, Path copies) throws IOException {
        Path certificate = Disk.createPrivateFolder(copies).resolve("certificate.pem");
        Path key = copies.resolve("key.pem");
        Path rules = copies.resolve("pg_hba.conf");
        Disk.writePrivately(certificate, Files.readString(Path.of(tls.certificate())));
        Disk.writePrivately(key, Files.readString(Path.of(tls.key())));
        Disk.writePrivately(rules, "hostssl all,replication all all scram-sha-256\n");
        return List.of("--ssl=on", "--ssl_cert_file=" + certificate, "--ssl_key_file=" + key, "--hba_file=" + rules);
    }

    /**
     * PostgreSQL takes a zombie, or a stranger with the same id, for a live server. The lock file stays, under an id that
     * no process has, since it also guards against the dead server's surviving children.
     */
    void disownLock(ProcessIdentity deadServer) throws IOException {
        Path lock = data.resolve("postmaster.pid");
        List<String> lines = new ArrayList<>(Files.exists(lock) ? Files.readAllLines(lock) : List.of());
        if (!lines.isEmpty() && lines.get(0).equals(Long.toString(deadServer.pid()))) {
            lines.set(0, Integer.toString(Integer.MAX_VALUE));
            Files.write(lock, lines);
        }
    }

    /** Works in a draft folder, so that an interrupted run leaves no half of a cluster behind. */
    private void initialise(Path initdb, PostgresAccount account) throws IOException {
        Files.createDirectories(folder);
        Path draft = folder.resolve("data.draft");
        Disk.deleteTree(draft);
        account.own(Disk.createPrivateFolder(draft));
        Path password = folder.resolve("password.draft");
        Disk.writePrivately(password, home.ensureSecret(ADMIN_SECRET));
        try {
            account.own(password);
            // The built-in locale sorts alike in every build, so indexes stay valid when the program changes.
            Command command = account.command(
                    initdb,
                    draft,
                    List.of(
                            "--username=" + ADMIN,
                            "--pwfile=" + password,
                            "--auth=scram-sha-256",
                            "--encoding=UTF8",
                            "--locale=C",
                            "--locale-provider=builtin",
                            "--builtin-locale=C.UTF-8",
                            "--no-instructions"));
            LogTail tail = LogTail.fromNow(home.log(PostgresServer.NAME));
            if (!command.succeeds(home.root(), tail.log(), INIT_LIMIT)) {
                throw tail.failure("postgres could not make its data folder");
            }
        } finally {
            Files.delete(password);
        }
        Files.move(draft, data, StandardCopyOption.ATOMIC_MOVE);
    }
}
