package dev.assay.api.registry;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.assay.core.TableName;
import java.util.List;

/**
 * A team or a system that reads tables, and is told when they are to change.
 *
 * @param targets where it is told
 */
public record Consumer(
        String name,
        List<TableName> reads,
        @JsonProperty("notify") List<String> targets) {}
