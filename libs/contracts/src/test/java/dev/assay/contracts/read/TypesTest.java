package dev.assay.contracts.read;

import static dev.assay.contracts.Contracts.column;
import static dev.assay.contracts.Contracts.dcs;
import static dev.assay.contracts.Contracts.odcs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Constraints.Bound;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            double | logicalType: number | type: number
            double | logicalType: number, physicalType: 'float(3,2)' | type: float
            decimal(10,2) | logicalType: number, physicalType: 'NUMERIC(10, 2)' | type: decimal, precision: 10, scale: 2
            decimal(10,0) | physicalType: decimal(10) | type: decimal, precision: 10
            decimal(38,2) | physicalType: 'NUMBER(*,2)' | type: numeric, scale: 2
            integer | logicalType: integer | type: long
            integer | logicalType: number, physicalType: serial | type: int
            text | logicalType: string, physicalType: varchar(18) | type: text, maxLength: 18
            text | physicalType: uuid | type: string, format: uuid
            timestamp | logicalType: date, physicalType: timestamp | type: timestamp_tz
            timestamp | logicalType: date, logicalTypeOptions: {format: 'yyyy-MM-ddTHH:mm:ssZ'} | type: timestamp
            local timestamp | logicalType: timestamp, logicalTypeOptions: {timezone: false} | type: timestamp_ntz
            local timestamp | logicalType: timestamp, physicalType: timestamp(3) without time zone | type: timestamp_ntz
            time | logicalType: date, physicalType: time | type: time
            date | logicalType: date, logicalTypeOptions: {format: ISO 8601} | type: date
            json | logicalType: object | type: variant
            json | logicalType: array | type: array
            array | logicalType: array, items: {logicalType: boolean} | type: array, items: {type: boolean}
            map | logicalType: map, map: {key: {logicalType: string}, value: {logicalType: date}} | type: map, values: {type: date}
            object | properties: [{name: zip, logicalType: string}], logicalTypeOptions: {required: [zip]} | type: record, fields: {zip: {type: text, required: true}}
            """)
    void meanTheSameInBothStandards(String type, String inOdcs, String inDcs) {
        assertThat(column(odcs(inOdcs)).type().label()).isEqualTo(type);
        assertThat(column(odcs(inOdcs))).isEqualTo(column(dcs(inDcs)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            physicalType: smallint | -32768 | 32767
            physicalType: int unsigned | 0 | 4294967295
            physicalType: int8 | |
            physicalType: number(3) | -999 | 999
            physicalType: int, logicalTypeOptions: {minimum: 5} | 5 | 2147483647
            physicalType: int, logicalTypeOptions: {format: i64} | |
            logicalTypeOptions: {format: u8, maximum: 1e3} | 0 | 255
            logicalTypeOptions: {format: u64} | 0 |
            """)
    void aNarrowIntegerBecomesBounds(String declared, String minimum, String maximum) {
        Column column = column(odcs("logicalType: integer, " + declared));
        assertThat(column.type()).isEqualTo(ColumnType.Scalar.INTEGER);
        assertThat(column.constraints().minimum()).isEqualTo(minimum == null ? null : new Bound(minimum, false));
        assertThat(column.constraints().maximum()).isEqualTo(maximum == null ? null : new Bound(maximum, false));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"minimum: 0, exclusiveMinimum: true", "exclusiveMinimum: 0", "minimum: 0, exclusiveMinimum: 0.0"
            })
    void anExclusiveBoundIsAFlagOrABound(String options) {
        assertThat(column(odcs("logicalType: number, logicalTypeOptions: {" + options + "}"))
                        .constraints()
                        .minimum())
                .isEqualTo(new Bound("0", true));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "yyyy-MM-ddTHH:mm:ssZ",
                "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
                "yyyy-MM-dd HH:mm:ss",
                "YYYY-MM-DDThh:mm:ssTZD",
                "date-time",
                "ISO-8601"
            })
    void iso8601NeedsNoFormat(String format) {
        assertThat(column(odcs("logicalType: timestamp, logicalTypeOptions: {format: \"" + format + "\"}"))
                        .input()
                        .format())
                .isNull();
    }

    @Test
    void boundsAndDefaultsAreReadInTheColumnsFormatAndZone() {
        Column column = column(odcs("""
                logicalType: timestamp, customProperties: {default: '03/04/2026 10:00'},
                logicalTypeOptions: {format: 'dd/MM/yyyy HH:mm', defaultTimezone: Asia/Tokyo, minimum: 2020-01-01, maximum: '2030-01-01 00:00:00+10:00'}"""));
        assertThat(column.input().format()).isEqualTo("dd/MM/yyyy HH:mm");
        assertThat(column.input().defaultZone()).isEqualTo("Asia/Tokyo");
        assertThat(column.input().defaultValue()).isEqualTo("2026-04-03T01:00:00Z");
        assertThat(column.constraints().minimum().value()).isEqualTo("2019-12-31T15:00:00Z");
        assertThat(column.constraints().maximum().value()).isEqualTo("2029-12-31T14:00:00Z");
    }
}
