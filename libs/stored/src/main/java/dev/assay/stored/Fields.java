package dev.assay.stored;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one stored object. Each is named once for both directions: in reading, a call gives what is stored under the
 * key; in writing, it stores what the getter gives.
 */
public final class Fields<T> {
    private final ObjectNode node;
    private final @Nullable T written;

    @FunctionalInterface
    public interface Getter<T, V> {
        @Nullable
        V of(T value);
    }

    /** @param written null in reading */
    Fields(ObjectNode node, @Nullable T written) {
        this.node = node;
        this.written = written;
    }

    public <V> V get(String key, Getter<T, V> getter, Codec<V> codec) {
        V value = optional(key, getter, codec);
        if (value == null) {
            throw new Malformed(key + " is missing");
        }
        return value;
    }

    /** For a key that earlier releases did not write. */
    public <V> V orElse(String key, Getter<T, V> getter, Codec<V> codec, V absent) {
        return Objects.requireNonNullElse(optional(key, getter, codec), absent);
    }

    public <V> @Nullable V optional(String key, Getter<T, V> getter, Codec<V> codec) {
        if (written != null) {
            V value = getter.of(written);
            node.set(key, value == null ? null : codec.writer().apply(value));
            return value;
        }
        JsonNode stored = node.get(key);
        try {
            return stored == null || stored.isNull() ? null : codec.reader().apply(stored);
        } catch (Malformed e) {
            throw new Malformed(key + " " + e.getMessage());
        }
    }
}
