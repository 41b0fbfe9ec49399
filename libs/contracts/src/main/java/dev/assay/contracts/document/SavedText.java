package dev.assay.contracts.document;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Decodes the encodings that YAML allows, which its first bytes tell apart. Any other would be a guess. */
public final class SavedText {
    private SavedText() {}

    public static String decode(byte[] bytes) {
        Charset charset = charsetOf(bytes);
        CharBuffer decoded = CharBuffer.allocate(bytes.length);
        boolean broken = charset.newDecoder()
                .decode(ByteBuffer.wrap(bytes), decoded, true)
                .isError();
        String text = decoded.flip().toString();
        if (broken) {
            throw new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    "Line " + text.split("\r\n|\r|\n", -1).length + " is not valid " + charset.name()
                            + " text. Save the file as UTF-8.");
        }
        if (text.indexOf('\0') >= 0) {
            throw new AssayException(ErrorCode.FILE_UNREADABLE, "The file is not text. A contract is YAML or JSON.");
        }
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    private static Charset charsetOf(byte[] bytes) {
        if (bytes.length < Integer.BYTES) {
            return StandardCharsets.UTF_8;
        }
        int start = ByteBuffer.wrap(bytes).getInt();
        if (start >>> 16 == 0) {
            return Charset.forName("UTF-32BE");
        }
        if ((start & 0xFFFF) == 0) {
            return Charset.forName("UTF-32LE");
        }
        if (start >>> 16 == 0xFEFF || bytes[0] == 0) {
            return StandardCharsets.UTF_16BE;
        }
        return start >>> 16 == 0xFFFE || bytes[1] == 0 ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_8;
    }
}
