package dev.assay.stored;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;

/**
 * The format of one kind of stored value. It names its own keys, so that no change to a record or to a route changes what is
 * stored. Each is in docs/internals/stored-formats.md under its name, and has a saved sample.
 *
 * @param version rises when an earlier release would misread a value; a new key that it can ignore needs none
 */
public record StoredFormat<T>(String name, int version, Codec<T> codec) {
    /** A value without it, and so any list, is of version 1. */
    private static final String VERSION = "format_version";

    private static final ObjectReader EXACT = Json.MAPPER
            .reader()
            .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);

    public String write(T value) {
        JsonNode node = codec.writer().apply(value);
        return Json.write(node instanceof ObjectNode object ? object.put(VERSION, version) : node);
    }

    public T read(String json) {
        try {
            JsonNode node = EXACT.readTree(json);
            int stored = node.path(VERSION).asInt(1);
            if (stored > version) {
                throw unreadable(
                        "it is of version " + stored + ", which a later release of Assay wrote. Run that release");
            }
            return codec.reader().apply(node);
        } catch (JsonProcessingException e) {
            throw unreadable("it is not JSON");
        } catch (Malformed e) {
            throw unreadable(String.valueOf(e.getMessage()));
        }
    }

    private AssayException unreadable(String why) {
        return new AssayException(ErrorCode.INTERNAL, "A stored value (" + name + ") cannot be read: " + why + ".");
    }
}
