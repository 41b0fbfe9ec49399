package dev.assay.ingest.app.keys;

import dev.assay.kit.config.TestConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jdbi.v3.core.Jdbi;

public final class TestKeys {
    static final String MASTER = "the first master key, which protects nothing";

    private TestKeys() {}

    public static KeyStore open(Jdbi jdbi, Path masterFile) {
        try {
            Files.writeString(masterFile, MASTER);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new KeyStore(jdbi, TestConfig.of(Map.of("ASSAY_MASTER_KEY_FILE", masterFile.toString())));
    }
}
