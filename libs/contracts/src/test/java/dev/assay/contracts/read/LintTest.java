package dev.assay.contracts.read;

import static dev.assay.contracts.Contracts.COLUMN_LINE;
import static dev.assay.contracts.Contracts.dcs;
import static dev.assay.contracts.Contracts.odcs;
import static dev.assay.contracts.Contracts.reading;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LintTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            requird: true | Did you mean required?
            primary_key: true | Did you mean primaryKey?
            required:true | Did you mean required?
            logicalType: strng | Did you mean string?
            logicalType: int, logicalTypeOptions: {minimum: 1} | must be one of
            minimum: 0 | under logicalTypeOptions
            maxLenght: 3 | Did you mean maxLength, under logicalTypeOptions?
            default: a | under customProperties
            nullable: false | nullable is not a key here. Use required, which is true for a column without NULLs.
            isNullable: false | isNullable is not a key here. Use required, which is true for a column without NULLs.
            allowed_values: [a] | allowed_values is not a key here. Use enum.
            logicalType: vector | needs its length
            logicalType: vector, logicalTypeOptions: {dimensions: 2, elementType: flaot32} | Did you mean float32?
            required: maybe | true or false
            customProperties: [{property: maks, value: hash}] | Did you mean mask?
            customProperties: [{property: loadMode, value: merge}] | setting of a dataset
            customProperties: [{property: mask}] | has no value
            customProperties: [{property: pii, value: true}, {property: pii, value: false}] | given twice
            customProperties: {sourceName: ID} | would both be read from id
            customProperties: {sourceValues: {old: null}} | nullValues
            logicalTypeOptions: {pattern: '^(?=a)$'} | RE2
            logicalTypeOptions: {pattern: '^((a{999}){999}){999}$'} | repeats multiply
            logicalTypeOptions: {format: emial} | Did you mean email?
            logicalTypeOptions: {minimum: 1} | does not apply
            logicalTypeOptions: {minLength: 3, maxLength: 2} | at least 3 and at most 2
            logicalType: integer, logicalTypeOptions: {minimum: 0.5} | type integer
            logicalType: integer, logicalTypeOptions: {minimum: 2, maximum: 1} | No value lies between
            logicalType: integer, logicalTypeOptions: {multipleOf: 0} | above zero
            logicalType: integer, enum: [1, x] | "x" in enum
            logicalType: integer, customProperties: {default: 9223372036854775808} | type integer
            logicalType: date, logicalTypeOptions: {format: DD/MM/YYYY} | whole date
            logicalType: date, logicalTypeOptions: {format: yyyy-mm-dd} | whole date
            logicalType: date, logicalTypeOptions: {format: dd/MM/yyyy, minimum: 31/02/2026} | type date
            logicalType: date, logicalTypeOptions: {format: d.M.yyyy}, customProperties: {sourceValues: {never: 2999-01-01}} | column's format
            logicalType: timestamp, logicalTypeOptions: {defaultTimezone: Mars} | Europe/Berlin
            physicalType: 'decimal(40,2)' | from 1 to 38
            physicalType: 'decimal(6,2)', customProperties: {default: 19.995} | decimal(6,2)
            enum: [] | no value at all
            enum: [paid], customProperties: {default: piad} | Did you mean paid?
            enum: [paid], customProperties: {sourceValues: {a: b}} | own enum
            logicalType: string, properties: [{name: a}] | Only the type object
            primaryKey: true, items: {logicalType: string} | cannot be in the key
            quality: [{metric: nulValues, mustBe: 0}] | Did you mean nullValues?
            quality: [{metric: nullValues, mustbe: 0}] | Did you mean mustBe?
            quality: [{metric: rowCount, mustEqual: 1}] | not a limit
            quality: [{metric: rowCount, mustBeBetween: [2, 1]}] | the smaller first
            quality: [{type: sql, query: SELECT 1}] | needs a limit
            quality: [{metric: invalidValues, mustBe: 0}] | needs validValues
            """)
    void aFaultInAnOdcsPropertyIsAnErrorOnItsLine(String property, String message) {
        assertOneError(odcs(property), COLUMN_LINE, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            | | type: string, requird: true | 9 | Did you mean required?
            | | type: strnig | 9 | Did you mean string?
            | | type: string, default: a | 9 | under config
            | | $ref: 'https://example.com/a.yaml#/definitions/a' | 9 | opens no other file or URL
            definitions: {sku: {type: text}} | | $ref: '#/definitions/sky' | 9 | Did you mean sku?
            definitions: {a: {type: array, items: {$ref: '#/definitions/a'}}} | | $ref: '#/definitions/a' | 4 | contains itself
            definitions: {a: {type: text, patern: x}} | | type: text | 4 | Did you mean pattern?
            terms: {noticePeriod: P7Dx} | | type: text | 4 | length of time
            terms: {noticePeriod: P1M}, config: {noticePeriod: P2M} | | type: text | 4 | Keep one
            servicelevels: {freshness: {threshold: P7Dx}} | | type: text | 4 | length of time
            servicelevels: {retention: {period: 6m}} | | type: text | 4 | length of time
            servicelevels: {freshnes: {threshold: 1h}} | | type: text | 4 | Did you mean freshness?
            | config: {maxRejectedPrecent: 1} | type: text | 6 | Did you mean maxRejectedPercent?
            | config: {maxRejectedPercent: 101} | type: text | 6 | from 0 to 100
            | config: {loadMode: merg} | type: text | 6 | Did you mean merge?
            | config: {sequenceBy: idd} | type: text | 6 | Did you mean id?
            | config: {sequenceBy: c} | type: boolean | 6 | needs a number
            | config: {partitionBy: day(when)} | type: text | 6 | not a column
            | config: {delimiter: ';;'} | type: text | 6 | one ASCII character
            | config: {encoding: ansi} | type: text | 6 | windows-1252
            | primaryKey: [idd] | type: text | 6 | Did you mean id?
            """)
    void aFaultInDcsIsAnErrorOnItsLine(String top, String model, String field, int line, String message) {
        assertOneError(dcs(top, model, field), line, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name: orders | name: orders_v2 | 5 | another ending
            name: orders | name: orders_history | 5 | another ending
            name: orders | name: 2026 | 5 | starting with a letter
            name: c | name: _Batch-Id | 9 | Assay adds
            name: c | name: ID | 9 | would both be read
            version: 1.2.0 | version: one | 3 | such as 1.2.0
            version: 1.2.0 | version: 1.2.0, status: darft | 3 | Did you mean draft?
            v3.1.0 | v2.2.2 | 1 | v3.0 to v3.2
            id: orders, | '' | 1 | id is missing
            """)
    void aBadNameOrVersionIsAnError(String from, String to, int line, String message) {
        assertOneError(odcs("logicalType: string").replace(from, to), line, message);
    }

    @Test
    void mergingNeedsAKey() {
        assertOneError(
                dcs("", "config: {loadMode: merge}", "type: text").replace(", primaryKey: true", ""), 6, "needs a key");
    }

    @Test
    void definitionsCannotMultiplyWithoutEnd() {
        String doubling = IntStream.range(0, 30)
                .mapToObj(i -> "d%s: {fields: {a: {$ref: '#/definitions/d%s'}, b: {$ref: '#/definitions/d%s'}}}"
                        .formatted(i, i + 1, i + 1))
                .collect(Collectors.joining(", ", "definitions: {", ", d30: {type: text}}"));
        assertOneError(dcs(doubling, "", "$ref: '#/definitions/d0'"), 4, "Simplify");
    }

    @Test
    void everyErrorIsReportedAtOnce() {
        ContractReading reading =
                reading(dcs("terms: {noticePeriod: soon}", "config: {loadMod: append}", "type: text, requird: true"));
        assertThatThrownBy(reading::orThrow)
                .isInstanceOfSatisfying(
                        AssayException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CONTRACT_INVALID))
                .hasMessageContainingAll("orders.yaml:4: error:", "orders.yaml:6: error:", "orders.yaml:9: error:");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            [A-Z]{2}[0-9]{2} ; true
            ^a ; true
            ^a|b$ ; true
            ^a\\$ ; true
            ^(a|b)$ ; false
            ^a$|^b$ ; false
            (^a$|^b$) ; false
            (?i)^[a|]$ ; false
            """)
    void aPatternWithoutAnchorsGetsAWarning(String pattern, boolean warned) {
        ContractReading reading = reading(dcs("type: text, pattern: '" + pattern + "'"));
        assertThat(reading.contract()).isPresent();
        assertThat(reading.findings())
                .hasSize(warned ? 1 : 0)
                .allMatch(finding -> finding.severity() == Finding.Severity.WARNING
                        && finding.message().contains("anchors"));
    }

    @Test
    void anUnknownKeyIsNeverSilentUnlessItIsAnExtension() {
        assertThat(reading(dcs("type: text, colour: red, x-colour: red")).findings())
                .singleElement()
                .asString()
                .contains("warning: colour");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            logicalType: string, required: | required has no value
            logicalType: number, logicalTypeOptions: {maximum: null} | maximum has no value
            physicalType: float, logicalTypeOptions: {precision: 24} | no precision or scale
            logicalType: number, physicalType: numeric | stored as a double
            logicalType: date, logicalTypeOptions: {defaultTimezone: Asia/Tokyo} | defaultTimezone is ignored
            logicalType: string, enum: [a, null] | null in enum is skipped
            physicalType: geometry | read as text
            logicalType: string, "\\ecolour": red | \\u001Bcolour is not a key
            """)
    void whatIsSetAsideGetsAWarning(String property, String message) {
        assertThat(reading(odcs(property + " ")).findings())
                .singleElement()
                .asString()
                .contains(":9: warning: ", message);
    }

    private static void assertOneError(String text, int line, String message) {
        ContractReading reading = reading(text);
        assertThat(reading.contract()).isEmpty();
        assertThat(reading.findings())
                .filteredOn(Finding::refuses)
                .singleElement()
                .asString()
                .startsWith("orders.yaml:" + line + ":")
                .contains(message);
    }
}
