package dev.assay.lakehouse.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a file's encoding where its bytes leave no doubt. A statistical detector would guess, and garble. */
final class Encodings {
    private static final Charset WESTERN = Charset.forName("windows-1252");
    private static final List<Charset> WIDE = List.of(
            Charset.forName("UTF-32LE"),
            Charset.forName("UTF-32BE"),
            StandardCharsets.UTF_16LE,
            StandardCharsets.UTF_16BE);

    /** What the Western, Central European and Turkish code pages all write alike. */
    private static final String SHARED_LETTERS = "ÁÂÄÇÉËÍÎÓÔÖÚÜßáâäçéëíîóôöúü";

    private static final String SHARED_SIGNS = "€–—§©®°±«»\u00a0";
    private static final int SEARCHED_BYTES = 8 << 20;
    private static final int ENOUGH_CHARACTERS = 1000;

    /** How many characters beyond ASCII are UTF-8, and how many bytes are not. */
    private record Tally(long valid, long invalid) {}

    private Encodings() {}

    /** By a byte-order mark, or by the zero bytes that UTF-16 and UTF-32 give to the ASCII in a first line. */
    static Optional<Charset> ofUnicode(String head) {
        if (head.startsWith(mark(StandardCharsets.UTF_8))) {
            return Optional.of(StandardCharsets.UTF_8);
        }
        return WIDE.stream()
                .filter(charset -> head.startsWith(mark(charset)))
                .findFirst()
                .or(() -> WIDE.stream()
                        .filter(charset -> isMostlyAscii(head, charset))
                        .findFirst());
    }

    /** One character for each byte. */
    static String mark(Charset charset) {
        return charset.name().startsWith("UTF-")
                ? new String("\ufeff".getBytes(charset), StandardCharsets.ISO_8859_1)
                : "";
    }

    /** A dataset's senders differ: read in its code page, a file that is plainly UTF-8 would be garbled. */
    static Charset ofBytes(FileBytes file, @Nullable Charset declared) throws IOException {
        if (declared != null) {
            Tally tally = declared.equals(StandardCharsets.UTF_8) ? new Tally(0, 0) : tally(file, Long.MAX_VALUE);
            return tally.valid() > 10 * tally.invalid() ? StandardCharsets.UTF_8 : declared;
        }
        Tally tally = tally(file, SEARCHED_BYTES);
        return tally.invalid() > 0 && tally.valid() == 0 && isAlikeInLatinCodePages(file)
                ? WESTERN
                : StandardCharsets.UTF_8;
    }

    private static boolean isMostlyAscii(String head, Charset charset) {
        String text = new String(head.getBytes(StandardCharsets.ISO_8859_1), charset);
        long ascii = text.chars().filter(c -> c < 0x7f).count();
        return text.length() > 1
                && ascii * 8 > text.length()
                && text.chars().noneMatch(c -> c < '\t')
                && text.chars().anyMatch(c -> c == '\n' || c == '\r' || ascii == text.length());
    }

    private static Tally tally(FileBytes file, long mostBytes) throws IOException {
        CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer bytes = ByteBuffer.allocate(1 << 16);
        CharBuffer chars = CharBuffer.allocate(bytes.capacity());
        long valid = 0;
        long invalid = 0;
        try (InputStream in = file.open()) {
            for (long read = 0; read < mostBytes && valid + invalid < ENOUGH_CHARACTERS; ) {
                int count = in.readNBytes(bytes.array(), bytes.position(), bytes.remaining());
                bytes.limit(bytes.position() + count).position(0);
                CoderResult result = utf8.decode(bytes, chars, count == 0);
                while (result.isError()) {
                    bytes.position(bytes.position() + result.length());
                    invalid++;
                    result = utf8.decode(bytes, chars, count == 0);
                }
                for (chars.flip(); chars.hasRemaining(); ) {
                    valid += chars.get() < 0x80 ? 0 : 1;
                }
                chars.clear();
                bytes.compact();
                read = count == 0 ? mostBytes : read + count;
            }
        }
        return new Tally(valid, invalid);
    }

    /**
     * The letters must stand in Latin words and the signs outside of any, since other scripts, DOS and the old Mac use
     * the same bytes.
     */
    private static boolean isAlikeInLatinCodePages(FileBytes file) throws IOException {
        try (InputStream in = file.open()) {
            String text = " ";
            for (boolean more = true; more; ) {
                String read = new String(in.readNBytes(1 << 16), WESTERN);
                more = !read.isEmpty();
                text = text.substring(Math.max(0, text.length() - 2)) + (more ? read : " ");
                for (int i = 1; i < text.length() - 1; i++) {
                    char c = text.charAt(i);
                    if (c >= 0x80
                            && (isLatin(text.charAt(i - 1)) || isLatin(text.charAt(i + 1))
                                                    ? SHARED_LETTERS
                                                    : SHARED_SIGNS)
                                            .indexOf(c)
                                    < 0) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    private static boolean isLatin(char c) {
        return c < 0x80 && Character.isLetter(c);
    }
}
