package dev.assay.lakehouse.engine;

import java.nio.file.Path;

/**
 * Rows on their way to bronze, in a file that needs no guessing: strict RFC 4180 in UTF-8, with LF line ends and no
 * header. Each line has the row's number, the raw text if the line was malformed, and then every cell. An empty cell
 * without quotes is NULL.
 */
public record TextPart(Path file, char delimiter, long longestLineBytes) {}
