package dev.assay.api.batches;

import java.util.List;

/** Why a row of a batch is in a major's quarantine. */
public record RowReasons(long row, List<String> reasons) {}
