package dev.assay.bench;

import dev.assay.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;

/** Reads gold from the lake, and from its copies in PostgreSQL as an analyst. */
final class Gold {
    private static final Map<Launcher, Status.Serving> SERVING = new ConcurrentHashMap<>();

    private Gold() {}

    /** The query's rows, if they are the same in both. */
    static <T> List<T> agreed(Launcher assay, String sql, Jdbc.Reader<T> reader, Class<T[]> type) {
        List<T> published = List.of(Json.read(assay.run("query", "--json", sql), type));
        Workbench.require("The copy in PostgreSQL", copied(assay, sql, reader), published);
        return published;
    }

    static <T> List<T> copied(Launcher assay, String sql, Jdbc.Reader<T> reader) {
        Status.Serving serving =
                SERVING.computeIfAbsent(assay, stack -> Status.of(stack).serving());
        Properties login = new Properties();
        login.setProperty("user", serving.user());
        try {
            login.setProperty(
                    "password",
                    Files.readString(Path.of(serving.passwordFile())).strip());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Jdbc.rows(serving.jdbcUrl(), login, sql, reader);
    }
}
