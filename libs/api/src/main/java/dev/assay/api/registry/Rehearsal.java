package dev.assay.api.registry;

import dev.assay.core.TableName;
import java.util.List;

/**
 * The models that applying a project would build anew.
 *
 * @param models the changed ones and all downstream of them, each after those that it reads
 * @param changing the datasets' tables whose contracts the project changes too
 */
public record Rehearsal(List<Model> models, List<TableName> changing) {}
