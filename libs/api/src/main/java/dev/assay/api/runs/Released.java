package dev.assay.api.runs;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.core.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * What came of a {@link ReleaseOrder}.
 *
 * @param release null if no table changed
 * @param packed the models after the first few, as gzipped JSON in Base64, since Temporal limits an activity's result
 */
public record Released(
        @Nullable String release,
        List<ModelOutcome> first,
        @Nullable String packed) {
    private static final int PLAIN = 50;

    public static Released of(@Nullable String release, List<ModelOutcome> models) {
        if (models.size() <= PLAIN) {
            return new Released(release, models, null);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            Json.MAPPER.writeValue(out, models.subList(PLAIN, models.size()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Released(
                release, models.subList(0, PLAIN), Base64.getEncoder().encodeToString(bytes.toByteArray()));
    }

    public List<ModelOutcome> models() {
        if (packed == null) {
            return first;
        }
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
            return Stream.concat(first.stream(), Stream.of(Json.MAPPER.readValue(in, ModelOutcome[].class)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
