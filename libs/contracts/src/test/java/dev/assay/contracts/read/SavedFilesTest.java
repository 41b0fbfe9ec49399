package dev.assay.contracts.read;

import static dev.assay.contracts.Contracts.column;
import static dev.assay.contracts.Contracts.contract;
import static dev.assay.contracts.Contracts.dcs;
import static dev.assay.contracts.Contracts.reading;
import static dev.assay.contracts.Contracts.resource;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.AssayException;
import dev.assay.core.Finding;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SavedFilesTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void anyUnicodeEncodingAndLineEndGivesTheSameContract(String encoding) throws IOException {
        String text = resource("shop.odcs.yaml");
        for (String saved : List.of(
                text,
                "\uFEFF" + text.replace("\n", "\r\n"),
                "# moved down\r\r" + text.replace("\n", "\r"),
                "---\n" + text + "---\n")) {
            String marked = encoding.equals("UTF-8") || saved.startsWith("\uFEFF") ? saved : "\uFEFF" + saved;
            assertThat(contract(ContractReader.decode(marked.getBytes(Charset.forName(encoding)))))
                    .isEqualTo(contract(text));
        }
    }

    @Test
    void aCodePageIsRefusedRatherThanGuessed() {
        assertThatThrownBy(() -> ContractReader.decode("id: a\nname: café\n".getBytes(StandardCharsets.ISO_8859_1)))
                .isInstanceOf(AssayException.class)
                .hasMessageContainingAll("Line 2", "Save the file as UTF-8");
        assertThatThrownBy(() -> ContractReader.decode("id: a\n".getBytes(StandardCharsets.UTF_16LE)))
                .hasMessageContainingAll("no byte-order mark", "Save the file as UTF-8");
    }

    @Test
    void jsonIsReadWithItsTabsEscapesAndComments() {
        String json = """
                // a comment
                {
                \t"dataContractSpecification": "1.2.1", "id": "orders", "info": {"version": 1.10},
                \t"models": {"orders": {"fields": {"c": {"type": "text", "enum": ["a\\/b", "null"]}}}}
                }""";
        assertThat(contract(json).version()).hasToString("1.10.0");
        assertThat(column(json).constraints().allowedValues()).containsExactly("a/b", "null");
    }

    @Test
    void anchorsAndMergeKeysAreFollowed() {
        assertThat(column(dcs("x-common: &common {type: text, maxLength: 9}", "", "maxLength: 3, <<: *common")))
                .isEqualTo(column(dcs("type: text, maxLength: 3")));
    }

    @Test
    void charactersOutsideTheBasicPlaneSurviveAtAnyOffset() {
        for (String padding : List.of("", "a")) {
            String parcels = padding + "📦".repeat(3000);
            assertThat(column(dcs("type: text, description: " + parcels))
                            .wording()
                            .description())
                    .isEqualTo(parcels);
        }
    }

    static Stream<Arguments> malformed() {
        String bomb = IntStream.range(1, 30)
                .mapToObj(i -> "a%s: &a%s [*a%s, *a%s]\n".formatted(i, i, i - 1, i - 1))
                .collect(Collectors.joining("", "a0: &a0 x\n", ""));
        String tower = IntStream.range(1, 99)
                .mapToObj(i -> "a%s: &a%s [*a%s]\n".formatted(i, i, i - 1))
                .collect(Collectors.joining("", "a0: &a0 x\n", ""));
        return Stream.of(
                Arguments.of("# nothing\n", "orders.yaml: error: The file is empty"),
                Arguments.of("a,b\n1,2\n", ":1: error: This is not a data contract"),
                Arguments.of("kind: DataContract\nid: a\nid: b\n", ":3: error: id is given twice, here and on line 2"),
                Arguments.of("{\"id\": 1,\n\"id\": 2}", ":2: error: id is given twice"),
                Arguments.of("{\"id\": 1,\n\"a\": [", ":2: error: This is not valid JSON"),
                Arguments.of("id: a\n---\nid: b\n", ":3: error: A second document"),
                Arguments.of("schema:\n\t- name: a\n", ":2: error: This is not valid YAML"),
                Arguments.of("id: a\nname: \u0007\n", ":2: error: YAML does not allow the character U+0007"),
                Arguments.of("id: !include a.yaml\n", ":1: error: YAML reads !include as a tag"),
                Arguments.of("a: &a [*a]\n", ":1: error: The alias *a"),
                Arguments.of("id:\u00A0a\nname: b\n", "Line 1 has a no-break space"),
                Arguments.of("```yaml\nid: a\n```\n", "Remove Markdown's"),
                Arguments.of("// nothing\n", "The file is empty"),
                Arguments.of(bomb, "too large"),
                Arguments.of(tower, "levels deep"),
                Arguments.of("[".repeat(5000), "levels deep"),
                Arguments.of("{\"a\":".repeat(5000), "levels deep"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("malformed")
    void aMalformedDocumentGetsAClearError(String text, String message) {
        assertThat(reading(text).findings())
                .filteredOn(Finding::refuses)
                .anySatisfy(finding -> assertThat(finding.toString()).contains(message));
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop.odcs.yaml", "shop.dcs.yaml"})
    void aDamagedContractIsReadOrRefusedAndNeverCrashes(String name) throws IOException {
        List<String> lines = resource(name).lines().toList();
        List<String> junk = List.of("", "[]", "{}", "[[a]]", "{a: b}", "-1", "1e999", "true", "''", "x", "(", "0");
        Random random = new Random(7);
        for (int round = 0; round < 600; round++) {
            List<String> damaged = new ArrayList<>(lines);
            int at = random.nextInt(lines.size());
            damaged.set(
                    at,
                    round % 4 == 0
                            ? ""
                            : lines.get(at).replaceFirst(":.*", ": " + junk.get(random.nextInt(junk.size()))));
            ContractReading reading = reading(String.join("\n", damaged));
            assertThat(reading.contract().isEmpty())
                    .isEqualTo(reading.findings().stream().anyMatch(Finding::refuses));
        }
    }
}
