package dev.assay.ingest.sources;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Cuts the body of a request into its events, each with its bytes as they were sent. */
public final class EventBody {
    public static final int LARGEST = JsonLines.LONGEST_RECORD;

    private static final JsonFactory JSON =
            JsonFactory.builder().disable(JsonFactory.Feature.CHARSET_DETECTION).build();
    private static final byte[] BYTE_ORDER_MARK = JsonLines.BYTE_ORDER_MARK.getBytes(StandardCharsets.UTF_8);
    private static final byte[] GZIP = {0x1f, (byte) 0x8b};

    private EventBody() {}

    /** @param lines whether each line is an event, be it JSON or not */
    public static List<byte[]> split(byte[] sent, boolean lines) {
        if (sent.length > LARGEST) {
            throw new AssayException(
                    ErrorCode.TOO_LARGE, "A request may hold 16 MiB of events. None was stored; send them in parts.");
        }
        if (startsWith(sent, GZIP)) {
            throw refusal("The body is compressed.");
        }
        byte[] body = startsWith(sent, BYTE_ORDER_MARK)
                ? Arrays.copyOfRange(sent, BYTE_ORDER_MARK.length, sent.length)
                : sent;
        List<byte[]> events = lines ? lines(body) : values(body);
        if (events.isEmpty()) {
            throw refusal("The body has no event.");
        }
        return events;
    }

    private static List<byte[]> lines(byte[] body) {
        return Stream.of(new String(body, StandardCharsets.ISO_8859_1).split("\r?\n"))
                .filter(line -> !line.isBlank())
                .map(line -> line.getBytes(StandardCharsets.ISO_8859_1))
                .toList();
    }

    private static List<byte[]> values(byte[] body) {
        List<byte[]> events = new ArrayList<>();
        try (JsonParser parser = JSON.createParser(body)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_ARRAY) {
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        events.add(value(parser, body));
                    }
                } else {
                    events.add(value(parser, body));
                }
            }
        } catch (JsonProcessingException e) {
            JsonLocation where = e.getLocation();
            throw refusal("The body is not JSON"
                    + (where == null ? "" : " at line " + where.getLineNr() + ", column " + where.getColumnNr()) + ".");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return events;
    }

    private static byte[] value(JsonParser parser, byte[] body) throws IOException {
        int from = (int) parser.currentTokenLocation().getByteOffset();
        parser.skipChildren();
        parser.finishToken();
        return Arrays.copyOfRange(body, from, (int) parser.currentLocation().getByteOffset());
    }

    private static boolean startsWith(byte[] body, byte[] start) {
        return body.length >= start.length && Arrays.equals(body, 0, start.length, start, 0, start.length);
    }

    private static AssayException refusal(String why) {
        return new AssayException(
                ErrorCode.BAD_REQUEST,
                why
                        + " Nothing was stored. Send an object or an array of them in UTF-8, or lines as application/x-ndjson.");
    }
}
