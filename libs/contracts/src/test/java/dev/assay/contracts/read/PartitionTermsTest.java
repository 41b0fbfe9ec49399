package dev.assay.contracts.read;

import static dev.assay.contracts.Contracts.contract;
import static dev.assay.contracts.Contracts.dcs;
import static dev.assay.contracts.Contracts.odcs;
import static dev.assay.contracts.Contracts.reading;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionTermsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            C | text | [c]
            'DAYS( c )' | timestamp | [day(c)]
            [bucket(4, id), month(c)] | date | [bucket(4, id), month(c)]
            ['truncate(2,c)', c] | text | [truncate(2, c), c]
            """)
    void eachSpellingIsRead(String written, String type, String terms) {
        String source = dcs("", "config: {partitionBy: " + written + "}", "type: " + type);
        assertThat(reading(source).findings()).isEmpty();
        assertThat(contract(source).datasets().get(0).table().partitionBy()).hasToString(terms);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            partitionBy: day(c) | text | error: partitionBy day(c) needs a date or a timestamp, and c is of type text
            partitionBy: hour(c) | date | error: partitionBy hour(c) needs a timestamp
            partitionBy: c | double | error: partitionBy c needs text,
            partitionBy: 'truncate(2, c)' | date | error: partitionBy truncate(2, c) needs text or an integer
            partitionBy: week(c) | date | error: partitionBy cannot take "week(c)"
            partitionBy: 'bucket(0, c)' | text | error: partitionBy cannot take
            partitionBy: 'bucket(c, 4)' | text | error: partitionBy cannot take
            partitionBy: 'bucket(99999999999, c)' | text | error: partitionBy cannot take
            partitionBy: 'day(2, c)' | date | error: partitionBy cannot take
            partitionBy: 'id, c' | text | error: partitionBy cannot take "id, c". Give a list
            partitionBy: [year(c), day(c)] | date | error: partitionBy has both year(c) and day(c)
            partitionBy: [c, C] | text | error: partitionBy has both c and c
            partitionBy: id | text | warning: partitionBy id may make a partition, and so a file, for every row
            partitionBy: c | timestamp | warning: partitionBy c may make a partition
            """)
    void aBadSettingIsToldOnItsLine(String setting, String type, String message) {
        assertThat(reading(dcs("", "config: {" + setting + "}", "type: " + type))
                        .findings())
                .filteredOn(finding -> !finding.toString().contains("not enforced"))
                .singleElement()
                .asString()
                .contains(":6: " + message);
    }

    @Test
    void theStandardsOwnFlagIsCheckedToo() {
        assertThat(contract(odcs("logicalType: date, partitioned: true"))
                        .datasets()
                        .get(0)
                        .table()
                        .partitionBy())
                .hasToString("[c]");
        assertThat(reading(odcs("logicalType: object, partitioned: true")).findings())
                .singleElement()
                .asString()
                .contains(":9: error: partitionBy c needs");
    }
}
