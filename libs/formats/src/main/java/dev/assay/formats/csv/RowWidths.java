package dev.assay.formats.csv;

import dev.assay.formats.input.HeaderSearch.Header;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.IntStream;

/** Holds a record's number of cells to the header's. Delimiters at the end of either line lose nothing, and may differ. */
final class RowWidths {
    private static final int SAMPLED_ROWS = 1000;

    private final int width;
    private final int named;
    private boolean mayHaveSlipped;

    RowWidths(Header header) {
        this.width = header.names().size();
        this.named = header.extent();
    }

    /** Where rows often end with an empty cell, a stray delimiter also leaves an empty one over, and moves the others. */
    void sample(CsvRecords records) throws IOException {
        int wider = 0;
        int exact = 0;
        boolean endsEmpty = false;
        for (int row = 0; row < SAMPLED_ROWS && records.next(); row++) {
            if (records.brokenQuote().isEmpty() && !records.isBlank()) {
                wider += records.width() > width ? 1 : 0;
                exact += records.width() == width ? 1 : 0;
                endsEmpty |= records.width() == width && !records.hasValue(width - 1);
            }
        }
        mayHaveSlipped = endsEmpty && wider <= exact;
    }

    /** Why the record's cells are not the header's, if they are not. */
    Optional<String> misfit(CsvRecords record) {
        int cells = record.width();
        if (cells <= width
                ? cells >= named
                : !mayHaveSlipped && IntStream.range(width, cells).noneMatch(record::hasValue)) {
            return Optional.empty();
        }
        return Optional.of("too " + (cells < width ? "few" : "many") + " cells: " + cells + ", where the header has "
                + (cells < width ? named : width));
    }
}
