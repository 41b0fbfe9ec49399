package dev.assay.contracts.diff;

import dev.assay.contracts.model.Version;
import dev.assay.core.Labelled;

/** How far a version rises, from least to most. */
public enum Bump implements Labelled {
    NONE,
    PATCH,
    MINOR,
    MAJOR;

    /** None if the version stays or falls. */
    public static Bump between(Version old, Version next) {
        if (next.compareTo(old) <= 0) {
            return NONE;
        }
        if (next.major() > old.major()) {
            return MAJOR;
        }
        return next.minor() > old.minor() ? MINOR : PATCH;
    }

    public Version raise(Version version) {
        return switch (this) {
            case NONE -> version;
            case PATCH -> new Version(version.major(), version.minor(), version.patch() + 1);
            case MINOR -> new Version(version.major(), version.minor() + 1, 0);
            case MAJOR -> new Version(version.major() + 1, 0, 0);
        };
    }
}
