package dev.assay.ingest.decoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** The text that stands for a rejected record. An erasure finds a person in it by whole words, so it is never hex or Base64. */
public final class RawText {
    private static final Pattern PRINTABLE = Pattern.compile("[^\\x00-\\x1f\\x7f]{3,}");
    private static final Pattern CONTROL = Pattern.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f]");

    private static final int MOST_DIGITS = 1 << 20;

    private RawText() {}

    public static Optional<String> utf8(ByteBuffer bytes) {
        try {
            return Optional.of(UTF_8.newDecoder().decode(bytes.duplicate()).toString());
        } catch (CharacterCodingException e) {
            return Optional.empty();
        }
    }

    /** Empty for bytes that are no text, or are text only by chance. */
    public static Optional<String> plain(ByteBuffer bytes) {
        return utf8(bytes).filter(text -> !CONTROL.matcher(text).find());
    }

    /** Each number of seven digits or more that Protobuf or Avro may have written there. A shorter one could be anything. */
    public static String longNumbersIn(ByteBuffer record) {
        StringBuilder numbers = new StringBuilder();
        for (int from = record.position(); from < record.limit() && numbers.length() < MOST_DIGITS; from++) {
            long number = 0;
            for (int at = from, shift = 0; at < record.limit() && shift < Long.SIZE; at++, shift += 7) {
                number |= (record.get(at) & 0x7FL) << shift;
                if (record.get(at) >= 0) {
                    LongStream.of(number, (number >>> 1) ^ -(number & 1))
                            .filter(reading -> reading >= 1_000_000)
                            .forEach(reading -> numbers.append(' ').append(reading));
                    break;
                }
            }
        }
        return numbers.isEmpty() ? "" : "\n(possible numbers:" + numbers + ")";
    }

    /** The texts in a binary record whose layout is unknown, one a line. */
    public static String textsIn(ByteBuffer record) {
        String bytes = StandardCharsets.ISO_8859_1.decode(record.duplicate()).toString();
        Set<String> texts = new LinkedHashSet<>();
        texts.add("(a binary record of " + bytes.length() + " bytes)");
        for (Matcher run = PRINTABLE.matcher(bytes); run.find(); ) {
            texts.add(run.group());
            // The byte that says a text's length may be a letter, and so join that text or the one before.
            for (int at = Math.max(0, run.start() - 1); at < run.start() + 2; at++) {
                addCounted(bytes, at, run.end(), true, texts);
                addCounted(bytes, at, run.end(), false, texts);
            }
        }
        return new String(String.join("\n", texts).getBytes(StandardCharsets.ISO_8859_1), UTF_8);
    }

    /** Avro doubles a length. Protobuf does not, and has a byte for the next field's number after each text. */
    private static void addCounted(String bytes, int from, int end, boolean avro, Set<String> texts) {
        for (int at = from; at < end; ) {
            int until = at + 1 + (avro ? bytes.charAt(at) / 2 : bytes.charAt(at));
            if (until > end || until == at + 1) {
                return;
            }
            texts.add(bytes.substring(at + 1, until));
            at = avro ? until : until + 1;
        }
    }
}
