package dev.assay.query.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ClientDefaultsTest {
    @Test
    void onS3AClientIsToldWhereTheStoreIsAndNoKey() {
        Map<String, String> variables = Map.of(
                "ASSAY_S3_ENDPOINT", "http://127.0.0.1:8333",
                "ASSAY_S3_REGION", "eu-north-1",
                "ASSAY_S3_ACCESS_KEY", "the-services-own",
                "ASSAY_S3_SECRET_KEY", "the-services-secret");
        assertThat(ClientDefaults.of(variables))
                .isEqualTo(Map.of(
                        "s3.endpoint", "http://127.0.0.1:8333",
                        "client.region", "eu-north-1",
                        "s3.path-style-access", "true",
                        "rest-metrics-reporting-enabled", "false"));
    }

    @Test
    void inAFolderItIsToldNothingOfS3() {
        assertThat(ClientDefaults.of(Map.of())).containsOnlyKeys("rest-metrics-reporting-enabled");
    }
}
