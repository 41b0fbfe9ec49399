package dev.assay.stack;

import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stack at one moment.
 *
 * @param notice one line on what the stack runs without, and how to get it
 */
public record StackStatus(
        List<ProcessStatus> services,
        @Nullable URI temporalUi,
        @Nullable URI jaegerUi,
        @Nullable AnalystAccess analyst,
        @Nullable String notice) {

    public StackStatus {
        services = List.copyOf(services);
    }

    public boolean healthy() {
        return services.stream().allMatch(service -> service.healthy() || service.origin() == Origin.ABSENT);
    }
}
