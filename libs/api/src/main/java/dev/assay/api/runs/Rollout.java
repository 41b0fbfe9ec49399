package dev.assay.api.runs;

import dev.assay.core.TableName;
import java.util.List;

/**
 * An applied change on its way into the tables. Until its run has ended no other builds them, or readers would see a part
 * of it.
 *
 * @param id also that of the trial in which it was built
 * @param tables those whose definitions it changes
 * @param hides whether it changes what is personal or masked, so that no older copy of the rows may stay
 */
public record Rollout(String id, List<TableName> tables, boolean hides) {}
