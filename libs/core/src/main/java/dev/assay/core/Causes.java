package dev.assay.core;

import java.util.Objects;
import java.util.stream.Stream;

/** Looks behind whatever the libraries have wrapped a failure in. */
public final class Causes {
    private Causes() {}

    /** The failure itself comes first. */
    public static Stream<Throwable> of(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }

    public static boolean include(Throwable failure, Class<? extends Throwable> kind) {
        return of(failure).anyMatch(kind::isInstance);
    }

    /** Java and DuckDB pass on the system's words for this, and not its number. */
    public static boolean includeLackOfSpace(Throwable failure) {
        return of(failure).anyMatch(cause -> String.valueOf(cause.getMessage()).contains("No space left on device"));
    }
}
