package dev.assay.notifications;

import java.util.List;

/** An owner or a consumer, and the URIs at which it is told. */
public record Recipient(String name, List<String> targets) {

    public Recipient {
        targets = List.copyOf(targets);
    }

    @Override
    public String toString() {
        return name + targets.stream().map(Targets::redacted).toList();
    }
}
