package dev.assay.stack;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.assay.core.Service;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** A home with a space in its path, beside an installation whose services are fakes. Embedded servers unless told otherwise. */
final class TestHome implements AutoCloseable {
    static final Path CHECKOUT = Path.of(System.getProperty("assay.root"));

    final Path root;
    final Path installation;
    final PortBlock ports = PortBlock.findFree();
    final Map<String, String> env = new HashMap<>();
    final List<String> progress = new CopyOnWriteArrayList<>();

    TestHome(Path folder) throws IOException {
        root = folder.resolve("my home");
        installation = Files.createDirectories(folder.resolve("my checkout"));
        Files.copy(CHECKOUT.resolve("environment.yml"), installation.resolve("environment.yml"));
        for (Service service : Service.values()) {
            writeFakeJar(jar(service));
        }
        env.put("ASSAY_HOME", root.toString());
        env.put("ASSAY_PORT", Integer.toString(ports.first()));
        env.put("ASSAY_SERVERS", "embedded");
        env.put("ASSAY_PROGRAMS", CHECKOUT.resolve("cli/stack/target/programs").toString());
    }

    static String requireProgram(String... anyOf) {
        for (String name : anyOf) {
            if (Platform.systemTool(name).isPresent()) {
                return Platform.systemTool(name).get();
            }
        }
        String reason = "needs one of " + List.of(anyOf) + " on PATH";
        assumeTrue(System.getenv("CI") != null, reason);
        throw new AssertionError(reason);
    }

    static Path script(Path file, String body) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        Disk.permit(file, "rwxr-xr-x");
        return file;
    }

    static ProcessStatus named(StackStatus status, String name) {
        return status.services().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** The first column of the rows, or the number of rows changed. */
    static List<String> sql(DatabaseLogin login, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(login.jdbcUrl(), login.user(), login.password());
                Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return List.of(Integer.toString(statement.getUpdateCount()));
            }
            List<String> values = new ArrayList<>();
            try (ResultSet rows = statement.getResultSet()) {
                while (rows.next()) {
                    values.add(rows.getString(1));
                }
            }
            return values;
        }
    }

    List<String> sql(Service service, String sql) throws SQLException {
        return sql(stack().login(service), sql);
    }

    DatabaseLogin admin() throws IOException {
        return new DatabaseLogin(
                stack().login(Service.QUERY).jdbcUrl(), "postgres", new Home(root).secret("postgres-password"));
    }

    LocalStack stack() {
        return new LocalStack(StackSettings.fromEnvironment(env, installation));
    }

    StackStatus up() {
        return stack().up(progress::add);
    }

    Path jar(Service service) {
        return new Installation(installation).jar(service);
    }

    /** The variables and system properties that the fake service saw. */
    Properties report(Service service) throws IOException {
        Properties report = new Properties();
        try (Reader file =
                Files.newBufferedReader(root.resolve("tmp/" + service.moduleName() + "/" + FakeService.REPORT))) {
            report.load(file);
        }
        return report;
    }

    void kill(String name) throws IOException {
        ProcessIdentity process = new ProcessTable(new Home(root)).running(name).orElseThrow();
        ProcessHandle.of(process.pid()).orElseThrow().destroyForcibly();
        Await.until(() -> !process.isAlive());
    }

    @Override
    public void close() {
        new LocalStack(StackSettings.fromEnvironment(Map.of("ASSAY_HOME", root.toString()), installation)).down();
    }

    private static void writeFakeJar(Path jar) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, FakeService.class.getName());
        Files.createDirectories(jar.getParent());
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream code = FakeService.class.getResourceAsStream("FakeService.class")) {
            out.putNextEntry(new JarEntry("dev/assay/stack/FakeService.class"));
            code.transferTo(out);
        }
    }
}
