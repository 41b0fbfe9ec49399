package dev.assay.stack;

import dev.assay.core.Labelled;

/** Where a process's program came from. */
public enum Origin implements Labelled {
    /** An address in the settings: the stack neither starts nor stops it. */
    EXTERNAL,
    CONDA,
    PATH,
    /** The stand-in that Maven brings, for a machine with only a JDK. */
    EMBEDDED,
    /** One of Assay's own services. */
    BUILD,
    /** No program was found, and the stack runs without it. */
    ABSENT
}
