package dev.assay.engine.spark;

import dev.assay.formats.input.TextPart;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Rewrites a {@link TextPart} with a JSON array of texts on each line. Spark could not divide CSV with line breaks in its
 * cells among its tasks, and its reader changes such breaks and takes some texts for NULL.
 */
final class JsonLines {
    private static final int BUFFER_BYTES = 1 << 16;
    /** A control character grows to six bytes, and an empty cell to five. */
    private static final int MOST_GROWTH = 8;

    private enum Place {
        BEFORE_CELL,
        BARE,
        QUOTED,
        AFTER_QUOTE
    }

    private final char delimiter;
    private final byte[] out = new byte[BUFFER_BYTES * MOST_GROWTH];
    private int length;
    private Place place = Place.BEFORE_CELL;
    private boolean lineBegun;

    private JsonLines(char delimiter) {
        this.delimiter = delimiter;
    }

    static void write(TextPart part, Path target) throws IOException {
        JsonLines lines = new JsonLines(part.delimiter());
        byte[] chunk = new byte[BUFFER_BYTES];
        try (InputStream in = Files.newInputStream(part.file());
                OutputStream file = Files.newOutputStream(target)) {
            for (int read = in.read(chunk); read > 0; read = in.read(chunk)) {
                lines.length = 0;
                for (int i = 0; i < read; i++) {
                    lines.take(chunk[i]);
                }
                file.write(lines.out, 0, lines.length);
            }
        }
    }

    private void take(byte next) {
        if (!lineBegun) {
            put("[");
            lineBegun = true;
        }
        if (place == Place.QUOTED) {
            if (next == '"') {
                place = Place.AFTER_QUOTE;
            } else {
                putEscaped(next);
            }
        } else if (next == delimiter || next == '\n') {
            put(place == Place.BEFORE_CELL ? "null" : "\"");
            put(next == '\n' ? "]\n" : ",");
            lineBegun = next != '\n';
            place = Place.BEFORE_CELL;
        } else if (place == Place.BEFORE_CELL) {
            put("\"");
            place = next == '"' ? Place.QUOTED : Place.BARE;
            if (place == Place.BARE) {
                putEscaped(next);
            }
        } else {
            putEscaped(next);
            place = place == Place.AFTER_QUOTE ? Place.QUOTED : Place.BARE;
        }
    }

    private void putEscaped(byte next) {
        if (next == '"' || next == '\\') {
            put("\\");
        } else if (next >= 0 && next < ' ') {
            put("\\u00" + HexFormat.of().toHexDigits(next));
            return;
        }
        out[length++] = next;
    }

    private void put(String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            out[length++] = (byte) ascii.charAt(i);
        }
    }
}
