package dev.assay.stored;

import static dev.assay.stored.BatchFormats.FEED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.Feed;
import dev.assay.core.AssayException;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredFormatTest {
    @Test
    void aValueOfAnEarlierReleaseLacksKeysAndOneOfALaterHasMore() {
        assertThat(FEED.read("{\"kind\": \"upload\", \"offsets\": []}")).isEqualTo(Feed.UPLOAD);
        assertThat(FEED.read("{\"kind\": \"http\", \"offsets\": [], \"region\": \"north\"}"))
                .isEqualTo(Feed.HTTP);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"kind": "upload", "offsets": [], "format_version": 2}            | version 2, which a later release
            {"offsets": []}                                                   | kind is missing
            {"kind": "secret", "offsets": []}                                 | kind has an unknown value
            {"kind": "kafka", "offsets": [{"topic": "t", "partition": "secret"}]} | offsets partition is not an integer
            {"kind": "kafka", "offsets": [{"topic": "t", "partition": 1.5}]}  | offsets partition is not an integer
            ["secret"]                                                        | is not an object
            {"kind": secret                                                   | not JSON
            """)
    void aValueThatWouldBeMisreadIsRefusedAndNotQuoted(String json, String why) {
        assertThatThrownBy(() -> FEED.read(json))
                .isInstanceOf(AssayException.class)
                .hasMessageContainingAll("(feed)", why)
                .hasMessageNotContaining("secret");
    }

    @Test
    void numbersKeepEveryDigit() {
        StoredFormat<List<BigDecimal>> decimals = new StoredFormat<>("decimals", 1, Codec.DECIMAL.list());
        List<BigDecimal> exact = List.of(new BigDecimal("12345678901234567890.12345678900"), BigDecimal.TEN);
        assertThat(decimals.read(decimals.write(exact))).isEqualTo(exact);

        StoredFormat<List<Double>> doubles = new StoredFormat<>("doubles", 1, Codec.DOUBLE.list());
        List<Double> odd = List.of(0.1 + 0.2, 1e-300, Double.NaN, Double.NEGATIVE_INFINITY);
        assertThat(doubles.read(doubles.write(odd))).isEqualTo(odd);
    }
}
