package dev.assay.bench;

import java.nio.file.Path;

/** A system that does the job, from an empty state. */
interface Contender extends AutoCloseable {
    /** This call alone is timed. */
    void load(Path file);

    Answer answer();

    @Override
    void close();
}
