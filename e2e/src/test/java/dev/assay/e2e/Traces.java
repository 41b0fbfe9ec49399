package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.lake;

import dev.assay.core.AssayException;
import dev.assay.core.Folders;
import dev.assay.core.Service;
import dev.assay.core.Zone;
import dev.assay.stack.DatabaseLogin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.StreamSupport;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;

/**
 * Looks for a text wherever a stack could have kept it.
 *
 * @param since a time before the stack was first given the text. The lake's files never change, so the older ones,
 *     which in the shared stack are nearly all, are not opened
 */
record Traces(Stack stack, Instant since) {
    /** Any service's copies of the files on S3. */
    static final String CACHE = "a cache";

    private static final byte[] UNWRITTEN = new byte[1 << 22];

    /** Where it was found: a folder of the home, or a table in PostgreSQL. */
    Set<String> of(String text) throws IOException, SQLException {
        Set<String> places = new TreeSet<>();
        inFiles(text, places);
        inPostgres(text, places);
        return places;
    }

    /** Temporal's history is in its database file. PostgreSQL's own files keep dead rows, so it is asked instead. */
    private void inFiles(String text, Set<String> places) throws IOException, SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            for (Path part : Folders.children(stack.home)) {
                if (!part.getFileName().toString().startsWith("postgres")) {
                    inTree(part, text, duck, places);
                }
            }
            if (LakeFiles.ON_S3) {
                inBuckets(text, duck, places);
            }
        }
    }

    private static void inBuckets(String text, Connection duck, Set<String> places) throws IOException, SQLException {
        for (Zone zone : Zone.values()) {
            for (String location : lake.under(zone.label())) {
                String key = location.substring(lake.locate(zone.label()).length() + 1);
                try {
                    Path copy = lake.read(location);
                    if (holds(copy, key, text, duck)) {
                        places.add("lake/" + zone.label() + "/" + key.split("/", 2)[0]
                                + (key.endsWith(".avro") ? " (a manifest)" : ""));
                    }
                    Files.delete(copy);
                } catch (AssayException e) {
                    if (lake.storage().exists(location)) {
                        throw e;
                    }
                }
            }
        }
    }

    private void inTree(Path path, String text, Connection duck, Set<String> places) throws IOException, SQLException {
        for (Path child : Folders.children(path)) {
            inTree(child, text, duck, places);
        }
        if (path.startsWith(stack.home.resolve("lake")) && path.toFile().lastModified() < since.toEpochMilli()) {
            return;
        }
        if (Files.isRegularFile(path) && !path.toString().endsWith(".so") && holds(path, path.toString(), text, duck)) {
            Path within = stack.home.relativize(path);
            places.add(
                    within.toString().contains("/lake-cache-")
                            ? CACHE
                            : within.subpath(0, Math.min(3, within.getNameCount()))
                                    + (path.toString().endsWith(".avro") ? " (a manifest)" : ""));
        }
    }

    private static boolean holds(Path file, String name, String text, Connection duck)
            throws IOException, SQLException {
        if (name.endsWith(".parquet")) {
            try (PreparedStatement sql =
                    duck.prepareStatement("FROM read_parquet(?) whole_row WHERE contains(whole_row::VARCHAR, ?)")) {
                sql.setString(1, file.toString());
                sql.setString(2, text);
                try (ResultSet rows = sql.executeQuery()) {
                    return rows.next();
                }
            } catch (SQLException e) {
                if (Files.exists(file)) {
                    throw e;
                }
                return false;
            }
        }
        if (name.endsWith(".avro")) {
            try (DataFileStream<Object> records =
                    new DataFileStream<>(Files.newInputStream(file), new GenericDatumReader<>())) {
                return StreamSupport.stream(records.spliterator(), false)
                        .anyMatch(entry -> entry.toString().contains(text));
            }
        }
        // In pieces that overlap, since Jaeger's files are sparse and of gigabytes.
        try (InputStream in = Files.newInputStream(file)) {
            String tail = "";
            for (byte[] piece = in.readNBytes(UNWRITTEN.length);
                    piece.length > 0 && !Arrays.equals(piece, UNWRITTEN);
                    piece = in.readNBytes(UNWRITTEN.length)) {
                String read = tail + new String(piece, StandardCharsets.ISO_8859_1);
                if (read.contains(text)) {
                    return true;
                }
                tail = read.substring(Math.max(0, read.length() - text.length()));
            }
            return false;
        } catch (NoSuchFileException goneMeanwhile) {
            return false;
        }
    }

    /** Each service's role can read all that the service has written. */
    private void inPostgres(String text, Set<String> places) throws SQLException {
        for (Service service : Service.values()) {
            DatabaseLogin login = stack.local().login(service);
            try (Connection connection =
                            DriverManager.getConnection(login.jdbcUrl(), service.schema(), login.password());
                    PreparedStatement sql = connection.prepareStatement("""
                            WITH own AS MATERIALIZED (SELECT format('%I.%I', table_schema, table_name) AS name FROM information_schema.tables WHERE table_type = 'BASE TABLE' AND table_schema NOT IN ('pg_catalog', 'information_schema'))
                            SELECT name FROM own WHERE strpos(query_to_xml(format('SELECT t::text FROM %s t', name), true, true, '')::text, ?) > 0""")) {
                sql.setString(1, text);
                try (ResultSet tables = sql.executeQuery()) {
                    while (tables.next()) {
                        places.add("PostgreSQL " + tables.getString(1));
                    }
                }
            }
        }
    }
}
