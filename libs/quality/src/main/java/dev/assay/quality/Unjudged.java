package dev.assay.quality;

import dev.assay.tables.PlannedFiles;
import java.util.List;

/**
 * The rows that a table has gained since a version that was judged.
 *
 * @param kept what {@link TableRules#kept} gave for that version: these rules can only be broken by the new rows
 * @param tableRows how many rows the table has in all
 */
public record Unjudged(PlannedFiles rows, List<String> kept, long tableRows) {}
