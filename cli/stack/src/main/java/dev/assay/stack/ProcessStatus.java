package dev.assay.stack;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One service or server of the stack.
 *
 * @param url holds no secret; null if the home was never started, or the server is absent
 * @param pid null unless the stack started it and it still runs
 * @param origin null if it was never started
 */
public record ProcessStatus(
        String name,
        @Nullable String url,
        @Nullable Long pid,
        boolean healthy,
        @Nullable Path log,
        @Nullable Origin origin) {}
