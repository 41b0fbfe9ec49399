package dev.assay.ingest.sources.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.sources.Place;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Json;
import dev.assay.ingest.sources.JsonLines;
import dev.assay.ingest.sources.postgres.PostgresReader.Position;
import dev.assay.sources.Secrets;
import dev.assay.stack.TestPostgres;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.net.SocketException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresReaderIT {
    private static final Position START = new Position(null, RowHashes.NONE);
    private static final String PASSWORD = "p@ss/w%rd +&?";

    private static TestPostgres postgres;
    private static Connection admin;
    private static String server;

    private Position position = START;
    private boolean appended;
    private List<String> notes;

    @BeforeAll
    static void start(@TempDir Path folder) throws SQLException {
        postgres = new TestPostgres(folder);
        server = postgres.address();
        admin = postgres.connectAsAdministrator();
        run("CREATE ROLE crm LOGIN PASSWORD '" + PASSWORD
                + "' IN ROLE pg_read_all_data, pg_write_all_data; GRANT CONNECT ON DATABASE postgres TO crm");
    }

    @AfterAll
    static void stop() throws SQLException {
        admin.close();
        postgres.close();
    }

    private static void run(String sql) throws SQLException {
        run(admin, sql);
    }

    private static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static Place.Postgres place(String from, String cursor, String lookback) {
        boolean query = from.startsWith("SELECT");
        return new Place.Postgres(
                "postgres://crm:${PW}@" + server + "/postgres",
                null,
                null,
                query ? null : from,
                query ? from : null,
                cursor,
                lookback);
    }

    private static Secrets secrets() {
        return new Secrets(Map.of("PW", PASSWORD));
    }

    private List<String> read(Place.Postgres place) throws IOException {
        return read(place, secrets());
    }

    private List<String> read(Place.Postgres place, Secrets secrets) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        PostgresReader reader = new PostgresReader(place, secrets, new Cancellation());
        if (place.cursor() == null && !appended) {
            reader.readWhole(new JsonLines(file));
        } else {
            PostgresReader.Read read = place.cursor() == null
                    ? reader.readAdded(position, new JsonLines(file))
                    : reader.readFrom(position, appended, new JsonLines(file));
            Position next = read.next();
            notes = read.notes();
            position = new Position(
                    next.floor(),
                    RowHashes.fromBytes(next.seen().toBytes()),
                    Json.read(Json.write(next.watermark()), Watermark.class),
                    next.columns());
        }
        return file.toString(UTF_8)
                .replace("\ufeff", "")
                .replace('"', '\'')
                .lines()
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "integer, %d, 3", "timestamptz, timestamptz '2020-03-29 00:00Z' + %d * interval '1 hour', PT3H",
        "timestamp, timestamp '2020-01-01' + %d * interval '1 microsecond', PT0.000003S",
                "date, date '2020-01-01' + %d, P3D"
    })
    void everyRowIsReadOnceThoughRowsShareACursorComeLateOrAreEqual(String type, String value, String lookback)
            throws IOException, SQLException {
        String table = "walk_" + type;
        run("CREATE TABLE " + table + " (n integer, at " + type + ")");
        Random random = new Random(11);
        int greatest = 10;
        for (int round = 0; round < 20; round++) {
            List<Integer> added = new ArrayList<>();
            int before = greatest;
            for (int row = random.nextInt(6); row > 0; row--) {
                int at = before - 3 + random.nextInt(6);
                boolean none = random.nextInt(8) == 0;
                greatest = none ? greatest : Math.max(greatest, at);
                added.add(random.nextInt(2));
                run("INSERT INTO %s VALUES (%d, %s)"
                        .formatted(table, added.get(added.size() - 1), none ? "NULL" : value.formatted(at)));
            }
            assertThat(read(place(table, "AT", lookback)))
                    .map(line -> line.charAt(5) - '0')
                    .containsExactlyInAnyOrderElementsOf(added);
        }
        assertThat(position.floor()).isNotNull();
    }

    /** The hours are far beyond the margin for clocks, so only the open transactions can account for them. */
    @ParameterizedTest
    @CsvSource({
        "bigint, %d, false",
        "bigint, %d, true",
        "timestamptz, timestamptz '2020-01-01Z' + %d * interval '1 hour', false",
        "timestamptz, timestamptz '2020-01-01Z' + %d * interval '1 hour', true"
    })
    void everyRowIsReadOnceHoweverLateItsTransactionCommits(String type, String value, boolean append)
            throws IOException, SQLException {
        appended = append;
        String table = "late_" + type + append;
        run("CREATE TABLE " + table + " (n integer, at " + type + ")");
        Place.Postgres place = place(table, "at", null);
        Random random = new Random(5);
        List<Integer> read = new ArrayList<>();
        Map<Integer, Connection> open = new TreeMap<>();
        int rows = 40;
        for (int next = 0; next < rows || !open.isEmpty(); ) {
            if (next < rows && open.size() < 4 && random.nextBoolean()) {
                // It has taken its value, as now() does, and has yet to write.
                Connection writer = postgres.connectAsAdministrator();
                writer.setAutoCommit(false);
                run(writer, "SELECT 1");
                open.put(next++, writer);
            } else if (!open.isEmpty()) {
                int n = List.copyOf(open.keySet()).get(random.nextInt(open.size()));
                try (Connection writer = open.remove(n)) {
                    run(writer, "INSERT INTO %s VALUES (%d, %s)".formatted(table, n, value.formatted(n)));
                    writer.commit();
                }
                if (open.isEmpty() || random.nextInt(3) > 0) {
                    read(place).forEach(line -> read.add(Integer.valueOf(line.split("[:,]", 3)[1])));
                }
            }
        }

        assertThat(read)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, rows).boxed().toList());
        assertThat(read(place)).isEmpty();
        assertThat(position.seen().size()).as("nothing holds the floor back").isLessThanOrEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"'', integer, 1", "PRIMARY KEY, integer, 1", "'', date, date '2020-01-01'"})
    void anAppendedDatasetGetsNoRowAgainForANewColumn(String key, String type, String value)
            throws IOException, SQLException {
        appended = true;
        String table = "wider_" + type + key.length();
        run("CREATE TABLE %1$s (n text %2$s, at %3$s); INSERT INTO %1$s VALUES ('a', %4$s), ('b', %4$s)"
                .formatted(table, key, type, value));
        Place.Postgres place = place(table, "at", null);
        assertThat(read(place)).hasSize(2);

        run("ALTER TABLE %1$s ADD more text; INSERT INTO %1$s VALUES ('c', %2$s)".formatted(table, value));

        assertThat(read(place)).singleElement().asString().contains("'c'");
        assertThat(read(place)).isEmpty();
    }

    @Test
    void anAppendedDatasetGetsNoRowAgainThatHasChanged() throws IOException, SQLException {
        appended = true;
        run("CREATE TABLE edits (id integer, state text); INSERT INTO edits VALUES (1, 'new')");
        Place.Postgres place = place("SELECT * FROM edits", "id", "10");
        read(place);

        run("UPDATE edits SET state = 'paid'; INSERT INTO edits VALUES (2, 'new')");

        assertThat(read(place)).containsExactly("{'id':2,'state':'new'}");
        assertThat(notes).singleElement().asString().contains("1 of the rows that were loaded have changed");
    }

    @ParameterizedTest
    @CsvSource({"upgraded,, 1, keeps them as they were", "upgraded_with_lookback, 10, 2, has both versions"})
    void theFirstReadAfterAnUpgradeTellsOfARowThatHasChanged(String table, String lookback, int rows, String note)
            throws IOException, SQLException {
        run("CREATE TABLE %1$s (id integer PRIMARY KEY, state text); INSERT INTO %1$s VALUES (1, 'new')"
                .formatted(table));
        Place.Postgres place = place(table, "id", lookback);
        read(place);
        // All that 0.1.0 stored: no identities, and no columns.
        position = new Position(position.floor(), position.seen());
        appended = true;

        run("UPDATE %1$s SET state = 'paid'; INSERT INTO %1$s VALUES (2, 'new')".formatted(table));

        assertThat(read(place)).hasSize(rows).contains("{'id':2,'state':'new'}");
        assertThat(notes).singleElement().asString().contains(note);
        run("UPDATE %s SET state = 'sent'".formatted(table));
        assertThat(read(place)).isEmpty();
    }

    @Test
    void aConnectionThatIsFoundLostOnClosingIsAnOutage() {
        assertThatThrownBy(() ->
                        PostgresSession.run(place("any", null, null), secrets(), new Cancellation(), session -> {
                            throw new SQLException(
                                    "Unable to close connection properly", "", new SocketException("Broken pipe"));
                        }))
                .hasMessageStartingWith("PostgreSQL is out of reach");
    }

    @Test
    void aWholeReadGivesAnAppendedDatasetOnlyTheNewRows() throws IOException, SQLException {
        appended = true;
        run("CREATE TABLE log (ref text); INSERT INTO log VALUES ('a'), ('b')");
        Place.Postgres place = place("log", null, null);
        assertThat(read(place)).hasSize(2);
        run("INSERT INTO log VALUES ('a'), ('c')");
        assertThat(read(place)).containsExactly("{'ref':'a'}", "{'ref':'c'}");
        run("TRUNCATE log");
        assertThat(read(place)).isEmpty();
        run("INSERT INTO log VALUES ('c'), ('b'), ('a'), ('a')");
        assertThat(read(place)).isEmpty();

        run("UPDATE log SET ref = 'B' WHERE ref = 'b'");
        assertThatThrownBy(() -> read(place)).hasMessageContaining("would have them twice");
    }

    @Test
    void aWholeReadKnowsAChangedRowByItsPrimaryKey() throws IOException, SQLException {
        appended = true;
        run("CREATE TABLE keyed (id integer PRIMARY KEY, n integer); INSERT INTO keyed VALUES (1, 1), (2, 2)");
        Place.Postgres place = place("keyed", null, null);
        read(place);

        run("UPDATE keyed SET n = 9; INSERT INTO keyed VALUES (3, 3)");

        assertThat(read(place)).containsExactly("{'id':3,'n':3}");
    }

    /** Small rows come first, so that no guess from them would do. */
    @Test
    void largeRowsAreNotHeldInMemory() throws IOException {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        List<Long> held = new ArrayList<>();
        JsonLines out = new JsonLines(new OutputStream() {
            @Override
            public void write(int lineEnd) {}

            @Override
            public void write(byte[] bytes, int offset, int count) {
                if (count > 300_000 && held.isEmpty()) {
                    memory.gc();
                    held.add(memory.getHeapMemoryUsage().getUsed());
                }
            }
        });
        memory.gc();
        long before = memory.getHeapMemoryUsage().getUsed();

        new PostgresReader(
                        place(
                                "SELECT repeat('x', CASE WHEN n > 50 THEN 300000 END) FROM generate_series(1, 500) n",
                                null,
                                null),
                        secrets(),
                        new Cancellation())
                .readWhole(out);

        assertThat(out.records()).isEqualTo(500);
        assertThat(held.get(0) - before).isLessThan(20_000_000);
    }

    @Test
    void aRowFromTheFutureHidesNoneAndAChangeWithinTheLookbackIsRead() throws IOException, SQLException {
        run(
                "CREATE TABLE t (id text, at timestamptz); INSERT INTO t VALUES ('old', '2020-01-01Z'), ('a', '2020-02-01Z'), ('far', '2999-01-01Z')");
        Place.Postgres place = place("t", "at", null);
        assertThat(read(place)).hasSize(3);

        run("UPDATE t SET id = upper(id) WHERE id <> 'far'; INSERT INTO t VALUES ('b', '2020-03-01Z')");

        assertThat(read(place))
                .containsExactlyInAnyOrder(
                        "{'id':'A','at':'2020-02-01T00:00:00+00:00'}", "{'id':'b','at':'2020-03-01T00:00:00+00:00'}");
        assertThat(read(place)).isEmpty();
    }

    @Test
    void valuesKeepEveryDigitAndTheDraftFollowsTheDeclaration() throws IOException, SQLException {
        run("""
                CREATE SCHEMA "Odd.ly"; CREATE TABLE "Odd.ly"."Order Lines" (
                  id bigserial PRIMARY KEY, "a""b" numeric(30,2) NOT NULL, open numeric, tags text[], doc json, at timestamp, f float8);
                INSERT INTO "Odd.ly"."Order Lines" VALUES (1, 12345678901234567890.10, 0.12345, '{ü,NULL}', E'{\\n}', '2026-03-29 02:30', 0.1::float8 + 0.2::float8)
                """);
        Place.Postgres place = place("\"Odd.ly\".\"Order Lines\"", null, null);

        assertThat(read(place))
                .containsExactly(
                        "{'id':1,'a\\'b':12345678901234567890.10,'open':0.12345,'tags':['ü',null],'doc':{\t},'at':'2026-03-29T02:30:00','f':0.30000000000000004}");
        Dataset draft = PostgresDraft.of("lines", place, secrets()).datasets().get(0);
        assertThat(draft.key()).containsExactly("id");
        assertThat(draft.load().mode()).isEqualTo(LoadSettings.Mode.SNAPSHOT);
        assertThat(PostgresDraft.of("lines", place(place.table(), "at", null), secrets())
                        .datasets()
                        .get(0)
                        .load()
                        .mode())
                .isEqualTo(LoadSettings.Mode.MERGE);
        assertThat(draft.columns())
                .map(column -> column.type().label() + (column.required() ? "!" : ""))
                .containsExactly(
                        "integer!", "decimal(30,2)!", "decimal(38,5)", "json", "json", "local timestamp", "double");
        assertThat(read(place("SELECT '{\"k\": 1}'::jsonb ? 'k' AS has -- why\n;", null, null)))
                .containsExactly("{'has':true}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nowhere                     |    |      | has no table nowhere
            SELECT 1 AS id              | di |      | Did you mean id?
            SELECT 1 AS id              | id | PT1M | does not suit the cursor id
            SELECT 1 AS id, 2 AS "ID"   |    |      | two columns named like ID
            SELECT repeat(chr(120), 17000000) | |      | over the limit of 16 MiB
            SELECT 1 / (n - 3000) FROM generate_series(1, 3000) n | | | division by zero
            SELECT lo_create(0)         |    |      | read-only transaction
            SELECT 1; SELECT 2          |    |      | one SELECT
            """)
    void aMistakeIsNamed(String from, String cursor, String lookback, String message) {
        assertThatThrownBy(() -> read(place(from, cursor, lookback)))
                .isInstanceOf(AssayException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aWholeUrlMayBeOneVariableAndNoFailureQuotesIt() throws IOException {
        Place.Postgres place = new Place.Postgres("${URL}", null, null, null, "SELECT 1 AS n", null, null);
        String encoded = URLEncoder.encode(PASSWORD, UTF_8).replace("+", "%20");
        for (String url : List.of(
                "postgresql://crm:" + encoded + "@" + server + "/postgres?sslmode=disable",
                "jdbc:postgresql://" + server + "/postgres?user=crm&password=" + encoded)) {
            assertThat(read(place, new Secrets(Map.of("URL", url)))).containsExactly("{'n':1}");
        }
        for (String url : List.of(
                "postgres://crm:hunter2@%s/postgres",
                "postgres://crm:hunter2/x@%s",
                "postgres://%s/postgres?password=x&hunter2",
                "postgres://%s/postgres?user=hunter2&password=hunter2",
                "hunter2")) {
            assertThatThrownBy(() -> read(place, new Secrets(Map.of("URL", url.formatted(server)))))
                    .isInstanceOf(AssayException.class)
                    .hasMessageNotContaining("hunter2")
                    .hasNoCause();
        }
        assertThatThrownBy(() -> read(place)).hasMessageContaining("The variable URL is not set");
    }
}
