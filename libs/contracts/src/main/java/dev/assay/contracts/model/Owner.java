package dev.assay.contracts.model;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Who answers for a contract.
 *
 * @param channels where to notify them
 * @param namedChannels channels that have a name and no address, such as {@code #orders}; nothing can be sent to them
 */
public record Owner(@Nullable String name, List<Channel> channels, List<String> namedChannels) {

    public List<String> urls(Predicate<Channel.Scope> wanted) {
        return channels.stream()
                .filter(channel -> wanted.test(channel.scope()))
                .map(Channel::url)
                .distinct()
                .toList();
    }
}
