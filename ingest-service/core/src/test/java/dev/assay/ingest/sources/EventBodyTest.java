package dev.assay.ingest.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventBodyTest {
    private static List<String> split(String body, boolean lines) {
        return EventBody.split(body.getBytes(UTF_8), lines).stream()
                .map(event -> new String(event, UTF_8))
                .toList();
    }

    @Test
    void eachEventKeepsItsBytes() {
        assertThat(split("\ufeff [ {\"a\": 1.10,\n \"b\": \"ü]\"} , 7,\"x\", [null], true]\n{}", false))
                .containsExactly("{\"a\": 1.10,\n \"b\": \"ü]\"}", "7", "\"x\"", "[null]", "true", "{}");
        assertThat(split("{}\r\n\n{oops\n", true)).containsExactly("{}", "{oops");
    }

    @Test
    void aBodyThatCannotBeCutIntoEventsIsRefused() {
        assertThatThrownBy(() -> split("[{}, {\"a\": ", false))
                .hasMessageContainingAll("not JSON", "Nothing was stored");
        assertThatThrownBy(() -> split("[{}", false)).hasMessageContaining("not JSON");
        assertThatThrownBy(() -> split("[]", false)).hasMessageContaining("no event");
        assertThatThrownBy(() -> EventBody.split(new byte[] {0x1f, (byte) 0x8b, 8}, true))
                .hasMessageContaining("compressed");
        assertThatThrownBy(() -> EventBody.split(new byte[EventBody.LARGEST + 1], true))
                .hasMessageContaining("16 MiB");
    }

    @Test
    void aRecordIsOneLineAndIsJsonOnlyIfItWas() throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        JsonLines out = new JsonLines(file);
        for (String record : List.of("{\r\n\"a\": 1}", "{\"a\": \"x\ny\"}", " \n")) {
            out.write(record.getBytes(UTF_8));
        }
        List<String> lines = file.toString(UTF_8).substring(1).lines().toList();

        assertThat(lines).hasSize(3).endsWith("(an empty record)");
        assertThat(Json.read(lines.get(0), JsonNode.class)).hasToString("{\"a\":1}");
        assertThatThrownBy(() -> Json.read(lines.get(1), JsonNode.class)).isInstanceOf(UncheckedIOException.class);
    }
}
