package dev.assay.api.runs;

import java.util.List;

/**
 * What a source's run found.
 *
 * @param runs those that promoted its batches, in order
 * @param notes such as a file that was left because it is still being written
 */
public record Pulled(String source, List<String> runs, List<String> notes) {}
