package dev.assay.api.environments;

import dev.assay.api.registry.Model;
import dev.assay.api.registry.TableEntry;
import java.util.List;

/**
 * What query-service needs to read an environment.
 *
 * @param directory production's, with the environment's changes
 */
public record OpenEnvironment(String name, Trial trial, List<TableEntry> directory, List<Model> views) {}
