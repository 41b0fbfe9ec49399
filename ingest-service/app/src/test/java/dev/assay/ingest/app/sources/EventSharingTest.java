package dev.assay.ingest.app.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReader;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventSharingTest {
    private static final String PLAIN = "{\"id\": 1}";

    /** @param more lines of the schema's object, or a further column */
    private static Dataset contract(String more) {
        return ContractReader.readStored("t.yaml", """
                        apiVersion: v3.1.0
                        kind: DataContract
                        id: t
                        version: 1.0.0
                        status: active
                        schema:
                          - name: t
                            properties:
                              - {name: id, logicalType: integer, primaryKey: true}
                              - {name: email, logicalType: string}
                              - {name: amount, logicalType: number}
                              - {name: day, logicalType: date}
                            %s
                        """.formatted(more.startsWith("-") ? "  " + more : more))
                .dataset("t")
                .orElseThrow();
    }

    private static Optional<String> shape(String more, String... events) {
        return new EventSharing(List.of(contract(more)))
                .shapeOf(Stream.of(events).map(event -> event.getBytes(UTF_8)).toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"ID\": 2, \"email\": null}",
                "{\"id\": \"not a number\"}",
                "{\"id\": 2, \"amount\": \"12.50\", \"day\": \"2026-03-04\"}",
                "{\"id\": 2, \"amount\": 1.234}"
            })
    void optionalColumnsAndBadValuesKeepNoRequestApart(String event) {
        assertThat(shape("", event)).isPresent().isEqualTo(shape("", PLAIN));
    }

    @Test
    void anUnknownColumnSharesOnlyWithRequestsOfTheSameColumns() {
        Optional<String> misspelt = shape("", "{\"id\": 1, \"emial\": \"a\"}");

        assertThat(misspelt)
                .isPresent()
                .isEqualTo(shape("", "{\"emial\": \"b\", \"id\": 2}"))
                .isNotEqualTo(shape("", PLAIN))
                .isNotEqualTo(shape("", "{\"id\": 1, \"emial\": \"a\", \"email\": \"a\"}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"id\": 1, \"day\": \"03/04/2026\"}",
                "{\"id\": 1, \"day\": \" 20/08/2026\"}",
                "{\"id\": 1, \"amount\": \"1,234\"}",
                "{\"id\": 1, \"amount\": \"12,5\"}",
                "{\"id\": 1, \"email\": \"Total\", \"amount\": 3}",
                "{\"amount\": 3}",
                "{\"id\": 1, \"id\": 2}",
                "{oops",
                "7"
            })
    void anEventThatWouldBeReadByItsNeighboursOrSwayThemGoesAlone(String event) {
        assertThat(shape("", PLAIN, event)).isEmpty();
    }

    @Test
    void aDeclaredConventionNeedsNoNeighbour() {
        assertThat(shape("customProperties: {decimalSeparator: ','}", "{\"id\": 1, \"amount\": \"12,5\"}"))
                .isPresent();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "customProperties: {loadMode: snapshot}",
                "customProperties: {loadMode: append}",
                "customProperties: {sequenceBy: email}",
                "customProperties: {history: true}",
                "quality: [{metric: rowCount, mustBeLessThan: 100}]",
                "quality: [{type: sql, query: 'SELECT avg(amount) FROM {batch}', mustBeLessThan: 9}]",
                "- {name: code, logicalType: string, unique: true}",
                "- {name: code, logicalType: integer, customProperties: {onViolation: block}}"
            })
    void nothingSharesWhereOneRequestCouldBlockOrHideAnother(String more) {
        assertThat(shape(more, PLAIN)).isEmpty();
        assertThat(new EventSharing(List.of(contract(""), contract(more))).shapeOf(List.of(PLAIN.getBytes(UTF_8))))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "customProperties: {history: true, sequenceBy: day}",
                "customProperties: {onNewColumn: block}",
                "quality: [{metric: rowCount, mustBeGreaterThan: 0}]",
                "quality: [{metric: rowCount, mustBeLessThan: 100, severity: warning}]"
            })
    void whatCannotDoSoLetsThemShare(String more) {
        assertThat(shape(more, PLAIN)).isPresent();
    }
}
