package dev.assay.engine;

import dev.assay.sealing.Keyring;
import dev.assay.storage.LocalFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * @param scratch for what does not fit in memory
 * @param memoryLimit for each job, such as {@code 2GB}
 * @param timeLimit for each run of a user's SQL
 * @param files gives each job the tables' files on this machine
 */
public record EngineSettings(
        Path scratch, String memoryLimit, Duration timeLimit, Keyring keys, Supplier<LocalFiles> files) {
    /** For work with no stack, which its user can interrupt. */
    public EngineSettings(Path scratch, String memoryLimit) {
        this(scratch, memoryLimit, Duration.ofDays(1), Keyring.NONE, LocalFiles::inPlace);
    }

    public EngineSettings with(Keyring keyring) {
        return new EngineSettings(scratch, memoryLimit, timeLimit, keyring, files);
    }

    public EngineSettings with(Duration limit) {
        return new EngineSettings(scratch, memoryLimit, limit, keys, files);
    }
}
