package dev.assay.formats.json;

import dev.assay.formats.input.RecordWindow;
import dev.assay.formats.input.Unreadable;
import java.io.IOException;
import java.io.InputStream;

/** Finds where each record of a JSON file ends before it is parsed, so that a broken one costs only itself. */
final class JsonRecords extends RecordWindow {
    enum Layout {
        LINES,
        /** As the old Mac ends them. Elsewhere a CR is white space. */
        CR_LINES,
        /** Values and arrays of them, laid out in any way: each value, or each item of an array, is a record. */
        VALUES
    }

    private final Layout layout;
    private boolean beyondAscii;
    private boolean inArray;
    private long blankLines;

    JsonRecords(InputStream in, Layout layout) {
        super(in, USUAL_WINDOW);
        this.layout = layout;
    }

    boolean next() throws IOException {
        if (layout == Layout.VALUES) {
            return nextValue();
        }
        while (nextLine()) {
            if (!isBlank()) {
                return true;
            }
            blankLines++;
        }
        return false;
    }

    long blankLines() {
        return blankLines;
    }

    /** Jackson lets some invalid sequences through. */
    boolean isText() {
        return !beyondAscii || isUtf8();
    }

    byte[] bytes() {
        return buffer;
    }

    int offset() {
        return start;
    }

    private boolean nextLine() throws IOException {
        start = next;
        if (start == limit && !fill()) {
            next = start;
            return false;
        }
        byte lineEnd = (byte) (layout == Layout.LINES ? '\n' : '\r');
        int length = 0;
        int bits = 0;
        do {
            byte[] bytes = buffer;
            int at = start + length;
            while (at < limit && bytes[at] != lineEnd) {
                bits |= bytes[at++];
            }
            length = at - start;
        } while (start + length == limit && fill());
        beyondAscii = bits < 0;
        end = start + length;
        next = Math.min(end + 1, limit);
        if (end > start && buffer[end - 1] == '\r') {
            end--;
        }
        return true;
    }

    private boolean isBlank() {
        int at = start;
        while (at < end && isSpace(buffer[at])) {
            at++;
        }
        return at == end;
    }

    private boolean nextValue() throws IOException {
        for (start = next; ; start++) {
            if (start == limit && !fill()) {
                if (inArray) {
                    throw cutOff();
                }
                next = start;
                return false;
            }
            byte b = buffer[start];
            if (b == (inArray ? ']' : '[')) {
                inArray = !inArray;
            } else if (b != ',' && !isSpace(b)) {
                int length = valueLength();
                end = start + length;
                next = end;
                return true;
            }
        }
    }

    private int valueLength() throws IOException {
        beyondAscii = false;
        int depth = 0;
        boolean inText = false;
        boolean escaped = false;
        for (int length = 0; ; length++) {
            if (start + length == limit && !fill()) {
                if (depth > 0 || inText) {
                    throw cutOff();
                }
                return length;
            }
            byte b = buffer[start + length];
            beyondAscii |= b < 0;
            if (inText) {
                inText = escaped || b != '"';
                escaped = !escaped && b == '\\';
            } else if (depth == 0 && length > 0 && (b == ',' || b == ']' || b == '\n' || b == '\r')) {
                return length;
            } else if (b == '"') {
                inText = true;
            } else if (b == '{' || b == '[') {
                depth++;
            } else if ((b == '}' || b == ']') && --depth <= 0) {
                return length + 1;
            }
        }
    }

    private static boolean isSpace(byte b) {
        return b == ' ' || b == '\n' || b == '\r' || b == '\t';
    }

    private static Unreadable cutOff() {
        return new Unreadable("is JSON that is cut off, or whose quotes or brackets don't pair up. Fetch it again;"
                + " or, if it has a record on each line, name it .jsonl.");
    }
}
