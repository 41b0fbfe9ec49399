package dev.assay.api.batches;

import org.jspecify.annotations.Nullable;

/**
 * @param upload the edited rejects
 * @param exact take every cell as it is, and undo nothing that a spreadsheet may have done
 */
public record FixRequest(String upload, @Nullable String reason, boolean exact) {}
