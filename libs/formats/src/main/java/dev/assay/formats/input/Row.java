package dev.assay.formats.input;

import java.io.IOException;
import java.io.OutputStream;

/** The row that a reader is at. Readers reuse one, since a file has millions. */
public interface Row {
    /** Writes a cell for each of the part's columns, in its dialect. */
    void writeCells(OutputStream out) throws IOException;
}
