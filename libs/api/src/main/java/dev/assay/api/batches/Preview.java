package dev.assay.api.batches;

import dev.assay.api.checks.Check;
import dev.assay.core.TableName;
import java.util.List;

/**
 * How the rows that a silver table holds would fare under a contract that is not published.
 *
 * @param table for a new major, that of the major before it
 * @param admitted rows that would leave its quarantine
 * @param checks those that the table would have to pass to come under the contract
 */
public record Preview(
        TableName table, long rows, long rejected, List<Rejection> rejections, long admitted, List<Check> checks) {}
