package dev.assay.formats.input;

import dev.assay.api.batches.FileFormat;
import java.io.IOException;
import java.util.List;

/** A user's file. Reading it decides what every row and cell is, so that an engine has nothing left to guess. */
public interface InputFile {
    FileFormat format();

    /** Writes every row, and returns notes on what was detected or skipped. It may be called again. */
    List<String> read(PartWriter rows) throws IOException;
}
