package dev.assay.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Stream;

/** The encoding of a user's file: that of its byte-order mark, else the one that was declared. Nothing is guessed. */
public record SavedEncoding(Charset charset, int markBytes) {
    /** No text has this character. */
    private static final char UNDECODED = '\uffff';

    public static SavedEncoding of(byte[] head, Charset declared) {
        return Stream.of("UTF-8", "UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE")
                .map(Charset::forName)
                .flatMap(charset -> Stream.of("\ufeff".getBytes(charset))
                        .filter(mark ->
                                Arrays.equals(mark, 0, mark.length, head, 0, Math.min(mark.length, head.length)))
                        .map(mark -> new SavedEncoding(charset, mark.length)))
                .findFirst()
                .orElse(new SavedEncoding(declared, 0));
    }

    public boolean isUtf8() {
        return charset.equals(StandardCharsets.UTF_8);
    }

    /** From 1, for bytes that are known not to decode. */
    public long firstBadLine(InputStream in) throws IOException {
        Reader text = new InputStreamReader(
                in,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(UNDECODED)));
        char[] chars = new char[1 << 13];
        long line = 1;
        char before = ' ';
        for (int count; (count = text.read(chars)) >= 0; ) {
            for (int i = 0; i < count; before = chars[i++]) {
                if (chars[i] == UNDECODED) {
                    return line;
                }
                line += chars[i] == '\r' || (chars[i] == '\n' && before != '\r') ? 1 : 0;
            }
        }
        return line;
    }
}
