package dev.assay.api.runs;

import java.util.List;

/**
 * Lets a table through although these checks fail.
 *
 * @param checks their names
 * @param reason kept with each check that it lets through
 */
public record Acceptance(List<String> checks, String reason) {}
