package dev.assay.api.privacy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.TableName;
import java.util.List;

/** What is held of one person. */
public record Holdings(String kind, boolean erased, List<InDataset> datasets) {

    /**
     * @param rows in bronze, from which all the rest is made
     * @param unattributed malformed lines and rows with no subject that hold the person's id or an identifying value
     * @param batches those with either, whose original files an erasure destroys
     * @param tables all that an erasure would build again
     * @param exported both kinds of rows, opened; empty unless asked for
     */
    public record InDataset(
            String dataset,
            long rows,
            long unattributed,
            List<Long> batches,
            List<TableName> tables,
            List<JsonNode> exported) {}
}
