package dev.assay.lakehouse.engine;

import dev.assay.lakehouse.sealing.Keyring;
import java.nio.file.Path;
import java.time.Duration;

/**
 * @param scratch for what does not fit in memory
 * @param memoryLimit for each job, such as {@code 2GB}
 * @param timeLimit for each run of a user's SQL
 */
public record EngineSettings(Path scratch, String memoryLimit, Duration timeLimit, Keyring keys) {
    /** For work with no stack, which its user can interrupt. */
    public EngineSettings(Path scratch, String memoryLimit) {
        this(scratch, memoryLimit, Duration.ofDays(1), Keyring.NONE);
    }

    public EngineSettings with(Keyring keyring) {
        return new EngineSettings(scratch, memoryLimit, timeLimit, keyring);
    }

    public EngineSettings with(Duration limit) {
        return new EngineSettings(scratch, memoryLimit, limit, keys);
    }
}
