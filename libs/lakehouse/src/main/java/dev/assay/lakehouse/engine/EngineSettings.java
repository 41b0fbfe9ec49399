package dev.assay.lakehouse.engine;

import java.nio.file.Path;

/**
 * @param scratch for what does not fit in memory
 * @param memoryLimit for each job, such as {@code 2GB}
 */
public record EngineSettings(Path scratch, String memoryLimit) {}
