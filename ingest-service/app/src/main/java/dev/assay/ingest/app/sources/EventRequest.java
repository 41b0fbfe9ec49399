package dev.assay.ingest.app.sources;

import dev.assay.core.Sha256;
import dev.assay.engine.Profile;
import dev.assay.ingest.app.landing.Joining;
import dev.assay.ingest.sources.JsonLines;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** @param key equal events may happen twice, so only a key makes a request a repeat */
record EventRequest(
        String dataset, @Nullable Integer major, @Nullable String key, List<byte[]> events) {
    static final int SMALL_BYTES = 64 << 10;

    /** A larger one is a batch in its own right, and is held against the usual ones. */
    boolean isSmall() {
        return events.size() < Profile.FEWEST_ROWS
                && events.stream().mapToInt(event -> event.length).sum() <= SMALL_BYTES;
    }

    List<Integer> majors() {
        return Stream.ofNullable(major).toList();
    }

    void writeTo(JsonLines lines) throws IOException {
        for (byte[] event : events) {
            lines.write(event);
        }
    }

    Joining joining(String shape, boolean ordered) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try {
            writeTo(new JsonLines(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        MessageDigest digest = Sha256.newDigest();
        digest.update(file.toByteArray());
        String lines = file.toString(StandardCharsets.ISO_8859_1)
                .substring(JsonLines.BYTE_ORDER_MARK.getBytes(StandardCharsets.UTF_8).length);
        return new Joining(majors(), shape, ordered, key, Sha256.hex(digest), lines, events.size());
    }
}
