package dev.assay.contracts.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who answers for a contract.
 *
 * @param channels where to notify them: http, https and mailto URIs
 * @param namedChannels channels that have a name and no address, such as {@code #orders}; nothing can be sent to them
 */
public record Owner(@Nullable String name, List<String> channels, List<String> namedChannels) {}
