package dev.assay.silver.anomaly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.engine.Profile;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProfileFormatTest {
    /** As release 0.2.0 stores it. */
    private static final String SAVED = """
            {"version":1,"profile":{"rows":120,"sampled":118,"columns":[\
            {"name":"amount","filled":1.0,"numbers":{"count":118,"non_zero":0.9,"negative":0.1,"log_size":3.7,"log_spread":0.5},"mix":{},\
            "range":{"least_filled":1.0,"least_log_size":3.6,"greatest_log_size":3.9}},\
            {"name":"status","filled":0.5,"numbers":null,"mix":{"9e1f1c":1.0},"range":null}],\
            "unusual":["rows","size of amount"],"gross":["size of amount"]}}""";

    @Test
    void theSavedSampleIsReadAndWrittenAsItWas() {
        Profile profile = new Profile(
                120,
                118,
                List.of(
                        new Profile.Column(
                                "amount",
                                1,
                                new Profile.Numbers(118, 0.9, 0.1, 3.7, 0.5),
                                Map.of(),
                                new Profile.Range(1, 3.6, 3.9)),
                        new Profile.Column("status", 0.5, null, Map.of("9e1f1c", 1.0), null)),
                List.of("rows", "size of amount"),
                List.of("size of amount"));
        assertThat(ProfileFormat.read(SAVED)).isEqualTo(profile);
        assertThat(ProfileFormat.write(profile)).isEqualTo(SAVED);
    }
}
