package dev.assay.bench;

import java.io.IOException;
import java.util.List;

/** One comparison. It checks the answer after every batch that it times, and leaves the stack up and without datasets. */
interface Measure {
    /** The same names in each round, which are numbered from 1. */
    List<Figure> take(Workbench bench, int round) throws IOException;

    /** False for one that takes its medians within one round. */
    default boolean repeats() {
        return true;
    }

    /** Such a one is taken last, or it would leave the next round of the others to cold services. */
    default boolean restartsTheStack() {
        return false;
    }
}
