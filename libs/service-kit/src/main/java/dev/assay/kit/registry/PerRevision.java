package dev.assay.kit.registry;

import dev.assay.api.registry.Revision;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A list of the registry's that grows with the project, and is fetched again only once the registry has changed. */
final class PerRevision<T> {
    private final Supplier<Revision> revision;
    private final Supplier<T> fetch;
    private volatile @Nullable Known<T> known;

    private record Known<T>(Revision revision, T value) {}

    PerRevision(Supplier<Revision> revision, Supplier<T> fetch) {
        this.revision = revision;
        this.fetch = fetch;
    }

    T get() {
        // Asked first, so that a value is never older than the revision that it is kept under.
        Revision now = revision.get();
        Known<T> last = known;
        if (last == null || !last.revision().equals(now)) {
            last = new Known<>(now, fetch.get());
            known = last;
        }
        return last.value();
    }
}
