package dev.assay.kit.database;

import dev.assay.core.Folders;
import dev.assay.core.Service;
import dev.assay.stack.DatabaseLogin;
import dev.assay.stack.TestPostgres;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalPropertiesReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A service's schema in a real PostgreSQL, with its migrations run and its tables emptied before each test. Register it
 * in a static field. All the tests of a module share one server.
 */
public final class TestDatabase implements BeforeAllCallback, BeforeEachCallback {
    private final Service service;
    private Server server;

    public TestDatabase(Service service) {
        this.service = service;
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        server = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(service, key -> Server.start(service), Server.class);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        jdbi().useHandle(handle -> handle.select(
                        "SELECT tablename FROM pg_tables WHERE schemaname = current_user AND tablename <> 'flyway_schema_history'")
                .mapTo(String.class)
                .list()
                .forEach(table -> handle.execute("DELETE FROM " + table)));
    }

    public Jdbi jdbi() {
        return server.jdbi();
    }

    public DatabaseLogin login(Service of) {
        return server.postgres().login(of);
    }

    public Jdbi asAdministrator() throws IOException {
        return Jdbi.create(
                login(service).jdbcUrl(),
                "postgres",
                Files.readString(server.folder().resolve("home/secrets/postgres-password"))
                        .strip());
    }

    /** The first column of a query, as text. */
    public List<String> column(String sql) {
        return jdbi().withHandle(
                        handle -> handle.select(sql).mapTo(String.class).list());
    }

    private record Server(Path folder, TestPostgres postgres, AgroalDataSource pool, Jdbi jdbi)
            implements AutoCloseable {
        static Server start(Service service) {
            Path folder = newFolder();
            TestPostgres postgres = new TestPostgres(folder);
            try {
                AgroalDataSource pool = pool(postgres.login(service));
                Flyway.configure()
                        .dataSource(pool)
                        .schemas(service.schema())
                        .createSchemas(false)
                        .load()
                        .migrate();
                return new Server(folder, postgres, pool, Jdbi.create(pool));
            } catch (SQLException | RuntimeException e) {
                postgres.close();
                throw new IllegalStateException("The schema " + service.schema() + " could not be made", e);
            }
        }

        private static Path newFolder() {
            try {
                return Files.createTempDirectory("assay-test-");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private static AgroalDataSource pool(DatabaseLogin login) throws SQLException {
            return AgroalDataSource.from(new AgroalPropertiesReader()
                    .readProperties(Map.of(
                            AgroalPropertiesReader.JDBC_URL, login.jdbcUrl(),
                            AgroalPropertiesReader.PRINCIPAL, login.user(),
                            AgroalPropertiesReader.CREDENTIAL, login.password(),
                            AgroalPropertiesReader.EXCEPTION_SORTER, "PostgreSQL",
                            AgroalPropertiesReader.MAX_SIZE, "8")));
        }

        @Override
        public void close() {
            pool.close();
            postgres.close();
            Folders.deleteTree(folder);
        }
    }
}
