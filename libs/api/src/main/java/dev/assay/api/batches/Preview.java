package dev.assay.api.batches;

import dev.assay.core.TableName;
import java.util.List;

/** How the rows that a silver table holds would fare under a contract that is not published. */
public record Preview(TableName table, long rows, long rejected, List<Rejection> rejections) {}
