package dev.assay.api.batches;

import dev.assay.core.TableName;
import java.util.List;

/** A silver table that was built again from bronze, under another version of its contract. */
public record Rebuilt(TableName table, String contractVersion, long rows, long rejected, List<Rejection> rejections) {}
