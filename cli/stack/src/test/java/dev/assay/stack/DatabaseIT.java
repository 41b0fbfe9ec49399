package dev.assay.stack;

import static dev.assay.stack.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DatabaseIT {
    private static final String DENIED = "42501";

    private static TestHome home;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, SQLException {
        home = new TestHome(folder);
        home.stack().upPostgres(line -> {});
        for (Layer layer : Layer.values()) {
            for (String table : List.of("iceberg_tables", "iceberg_namespace_properties")) {
                TestHome.sql(
                        home.admin(),
                        "INSERT INTO catalog.%s VALUES ('seed', '%s', 'orders')".formatted(table, layer.label()));
            }
        }
        home.stack().upPostgres(line -> {});
    }

    @AfterAll
    static void stop() {
        home.close();
    }

    @Test
    void itIsDurableAndAsksForPasswords() throws IOException, SQLException {
        assertThat(
                        TestHome.sql(
                                home.admin(),
                                "SELECT current_setting(name) FROM unnest('{fsync,server_encoding,listen_addresses,unix_socket_directories}'::text[]) name"))
                .containsExactly("on", "UTF8", "127.0.0.1", "");
        assertThat(TestHome.sql(home.admin(), "SELECT DISTINCT auth_method FROM pg_hba_file_rules"))
                .containsExactly("scram-sha-256");

        DatabaseLogin gold = home.stack().login(Service.GOLD);
        assertThatThrownBy(() ->
                        TestHome.sql(new DatabaseLogin(gold.jdbcUrl(), "assay_ingest", gold.password()), "SELECT 1"))
                .hasMessageContaining("password authentication failed");
    }

    @ParameterizedTest
    @EnumSource
    void aSchemaIsItsServicesAlone(Service owner) throws SQLException {
        home.sql(owner, "CREATE TABLE ledger AS SELECT 1 AS id");

        String read = "SELECT id FROM " + owner.schema() + ".ledger";
        assertThat(home.sql(owner, read)).containsExactly("1");
        assertThat(outcome(owner, "CREATE TABLE public.stray ()")).containsExactly(DENIED);
        assertThat(Service.values())
                .filteredOn(other -> other != owner)
                .allSatisfy(other -> assertThat(outcome(other, read)).containsExactly(DENIED));
    }

    @ParameterizedTest
    @CsvSource({
        "INGEST, bronze, bronze",
        "SILVER, bronze silver quarantine, silver quarantine",
        "GOLD, silver gold platinum, gold platinum",
        "QUERY, bronze silver quarantine gold platinum, ''",
        "CONTRACT, '', ''",
        "WORKFLOWS, '', ''"
    })
    void theCatalogEnforcesTheLayers(Service service, String reads, String writes) {
        Map.of("iceberg_tables", "table_namespace", "iceberg_namespace_properties", "namespace")
                .forEach((table, column) -> {
                    String seeded = "catalog_name = 'seed' AND " + column + " = '%s'";
                    assertThat(layersWhere(service, "SELECT count(*) FROM catalog." + table + " WHERE " + seeded))
                            .isEqualTo(reads);
                    for (String change : List.of(
                            "INSERT INTO catalog." + table + " VALUES ('seed', '%s', 'new')",
                            "UPDATE catalog." + table + " SET catalog_name = 'other' WHERE " + seeded,
                            "DELETE FROM catalog." + table + " WHERE " + seeded)) {
                        assertThat(layersWhere(service, change)).as(change).isEqualTo(writes);
                    }
                    assertThat(outcome(service, "TRUNCATE catalog." + table)).containsExactly(DENIED);
                });
    }

    @Test
    void anUpNeedsNoLockThatABackupHolds() throws IOException, SQLException {
        DatabaseLogin admin = home.admin();
        String tables = TestHome.sql(
                        admin,
                        "SELECT string_agg(schemaname || '.' || tablename, ', ') FROM pg_tables WHERE schemaname IN ('catalog', 'access')")
                .get(0);
        TestHome.sql(admin, "ALTER ROLE postgres SET lock_timeout = '10s'");
        try (Connection backup = DriverManager.getConnection(admin.jdbcUrl(), admin.user(), admin.password());
                Statement sql = backup.createStatement()) {
            backup.setAutoCommit(false);
            sql.execute("LOCK TABLE " + tables + " IN ACCESS SHARE MODE");

            assertThatNoException().isThrownBy(() -> home.stack().upPostgres(line -> {}));
        }
    }

    @Test
    void aTableCannotBeMovedBetweenTheLayersOfTwoServices() {
        String move =
                "UPDATE iceberg_tables SET table_namespace = '%s', table_name = 'moved' WHERE table_namespace = '%s'";

        assertThat(outcome(Service.SILVER, move.formatted("silver", "bronze"))).containsExactly("0");
        assertThat(outcome(Service.SILVER, move.formatted("bronze", "silver"))).containsExactly(DENIED);
    }

    @Test
    void icebergsOwnCatalogWorksOnTheTables() {
        Schema schema = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
        TableIdentifier orders = TableIdentifier.of("bronze", "orders");
        try (JdbcCatalog ingest = catalog(Service.INGEST);
                JdbcCatalog silver = catalog(Service.SILVER);
                JdbcCatalog gold = catalog(Service.GOLD)) {
            ingest.createNamespace(Namespace.of("bronze"));
            ingest.createTable(orders, schema)
                    .updateProperties()
                    .set("owner", "team-checkout")
                    .commit();

            assertThat(silver.loadTable(orders).properties()).containsEntry("owner", "team-checkout");
            assertThat(silver.dropTable(orders, false)).isFalse();
            assertThat(gold.tableExists(orders)).isFalse();
        }
    }

    @Test
    void anExternalServerIsProvisionedByAnAdministratorWhoIsNoSuperuser(@TempDir Path folder)
            throws IOException, SQLException {
        try (TestHome server = new TestHome(folder.resolve("server"));
                TestHome first = new TestHome(folder.resolve("first"));
                TestHome second = new TestHome(folder.resolve("second"))) {
            String url = bareServer(server) + "?user=dba&password=";

            first.env.put("ASSAY_POSTGRES_URL", url + "hunter3");
            assertRefused(ErrorCode.STACK_FAILED, first::up)
                    .hasMessageContainingAll("password authentication failed", "ASSAY_POSTGRES_URL")
                    .hasMessageNotContaining("hunter3");

            first.env.put("ASSAY_POSTGRES_URL", url + "hunter2");
            first.stack().upPostgres(line -> {});
            assertThat(first.stack().variables(Service.GOLD).toString()).doesNotContain("hunter2");
            first.env.remove("ASSAY_POSTGRES_URL");
            first.stack().upPostgres(line -> {});

            second.env.put("ASSAY_POSTGRES_URL", url + "hunter2");
            assertRefused(ErrorCode.SETTING_INVALID, () -> second.stack().upPostgres(line -> {}))
                    .hasMessageContaining("another home");

            assertThat(first.sql(Service.GOLD, "SELECT current_schema() || count(*) FROM iceberg_tables"))
                    .containsExactly("assay_gold0");
            assertThat(TestHome.named(first.stack().status(), "postgres"))
                    .isEqualTo(
                            new ProcessStatus("postgres", server.admin().jdbcUrl(), null, true, null, Origin.EXTERNAL));
            assertThat(first.stack().down()).isEmpty();
        }
    }

    private static String bareServer(TestHome server) throws IOException, SQLException {
        server.stack().upPostgres(line -> {});
        DatabaseLogin admin = new DatabaseLogin(
                server.admin().jdbcUrl().replace("/assay", "/postgres"),
                "postgres",
                server.admin().password());
        TestHome.sql(admin, "DROP DATABASE assay WITH (FORCE)");
        TestHome.sql(
                admin,
                "DROP ROLE assay_analyst,"
                        + String.join(
                                ",",
                                Arrays.stream(Service.values())
                                        .map(Service::schema)
                                        .toList()));
        TestHome.sql(admin, "CREATE ROLE dba LOGIN CREATEDB CREATEROLE PASSWORD 'hunter2'");
        return admin.jdbcUrl();
    }

    /** The layers for which the statement finds or changes one row. */
    private static String layersWhere(Service service, String statement) {
        return String.join(
                " ",
                Arrays.stream(Layer.values())
                        .map(Layer::label)
                        .filter(layer ->
                                outcome(service, statement.formatted(layer)).equals(List.of("1")))
                        .toList());
    }

    /** Changes nothing, since the driver sends both statements in one transaction. */
    private static List<String> outcome(Service service, String sql) {
        try {
            return home.sql(service, sql + "; ROLLBACK");
        } catch (SQLException e) {
            assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(DENIED);
            return List.of(DENIED);
        }
    }

    private static JdbcCatalog catalog(Service service) {
        DatabaseLogin login = home.stack().login(service);
        JdbcCatalog catalog = new JdbcCatalog(properties -> new InMemoryFileIO(), null, true);
        catalog.initialize(
                "assay",
                Map.of(
                        "uri",
                        login.jdbcUrl(),
                        "jdbc.user",
                        login.user(),
                        "jdbc.password",
                        login.password(),
                        "jdbc.schema-version",
                        "V1",
                        "warehouse",
                        "memory"));
        return catalog;
    }
}
