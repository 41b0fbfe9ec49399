package dev.assay.silver;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;

/** Looks for a text in the files of a {@link TestLake}. */
public final class LakeTraces {
    private LakeTraces() {}

    /** The layers in whose files, decoded and whether or not a table names them, the text occurs. */
    public static Set<String> layersWith(Path folder, String text) throws Exception {
        Set<String> layers = new TreeSet<>();
        Path root = folder.resolve("it's a=lake");
        try (Stream<Path> files = Files.walk(root);
                Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                StringBuilder content =
                        new StringBuilder(new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1));
                if (file.toString().endsWith(".parquet")) {
                    try (ResultSet rows = sql.executeQuery("SELECT t::VARCHAR FROM read_parquet('"
                            + file.toString().replace("'", "''") + "', hive_partitioning = false) t")) {
                        while (rows.next()) {
                            content.append(rows.getString(1));
                        }
                    }
                } else if (file.toString().endsWith(".avro")) {
                    try (DataFileStream<Object> records =
                            new DataFileStream<>(Files.newInputStream(file), new GenericDatumReader<>())) {
                        records.forEach(content::append);
                    }
                }
                if (content.indexOf(text) >= 0) {
                    layers.add(root.relativize(file).getName(0)
                            + (file.toString().endsWith(".parquet") ? "" : " metadata"));
                }
            }
        }
        return layers;
    }
}
