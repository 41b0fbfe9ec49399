package dev.assay.contracts.document;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.SavedEncoding;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Decodes a file of a project: by its byte-order mark, else as UTF-8. */
public final class SavedText {
    private SavedText() {}

    public static String decode(byte[] bytes) {
        SavedEncoding encoding = SavedEncoding.of(bytes, StandardCharsets.UTF_8);
        String text;
        try {
            text = encoding.charset()
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes).position(encoding.markBytes()))
                    .toString();
        } catch (CharacterCodingException e) {
            throw refusal("Line " + firstBadLine(encoding, bytes) + " is not valid " + encoding.charset() + " text.");
        }
        if (text.indexOf('\0') >= 0) {
            throw refusal("The file has zero bytes: it is not text, or is UTF-16 or UTF-32 with no byte-order mark.");
        }
        return text;
    }

    private static long firstBadLine(SavedEncoding encoding, byte[] bytes) {
        try {
            return encoding.firstBadLine(new ByteArrayInputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static AssayException refusal(String why) {
        return new AssayException(ErrorCode.FILE_UNREADABLE, why + " Save the file as UTF-8.");
    }
}
