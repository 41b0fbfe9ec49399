package dev.assay.api.batches;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param rows values of {@code _row}; null or empty for all that the batch has in quarantine */
public record DismissRequest(long batchId, @Nullable List<Long> rows, String reason) {}
