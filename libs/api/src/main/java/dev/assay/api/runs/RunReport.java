package dev.assay.api.runs;

import java.util.List;

/**
 * A run that has ended.
 *
 * @param subjects the datasets and tables that its request names
 */
public record RunReport(Run run, List<String> subjects) {}
