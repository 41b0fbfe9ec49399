package dev.assay.bench;

import java.nio.file.Path;
import java.util.List;

/** A system that does the job, from an empty state. */
interface Contender extends AutoCloseable {
    /** This call alone is timed. */
    void load(Path file);

    Answer answer();

    /** Where the last load's seconds went, if the system can tell. */
    default List<Figure> layers(String batch, double seconds) {
        return List.of();
    }

    @Override
    void close();
}
