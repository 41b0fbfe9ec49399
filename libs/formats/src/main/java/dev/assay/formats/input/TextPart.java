package dev.assay.formats.input;

import java.nio.file.Path;
import java.util.List;

/**
 * Rows on their way to bronze, in a file that needs no guessing: strict RFC 4180 in UTF-8, with LF line ends and no
 * header. Each line has the row's number, the raw text and the reason if the line was malformed, and then every cell. An empty cell
 * without quotes is NULL.
 *
 * @param names of the cells, as the user's file has them
 * @param width how many cells a line has; those beyond the names are empty, as is one whose name is empty
 * @param typed whether a line ends with one more field, which has a digit for each name: 1 for a cell that the file
 *     itself calls a number, date or time
 * @param malformed whether any line is
 */
public record TextPart(
        Path file,
        char delimiter,
        long longestLineBytes,
        List<String> names,
        int width,
        boolean typed,
        boolean malformed) {
    /** How many fields of a line come before its cells. */
    public static final int FIRST_CELL = 3;
}
