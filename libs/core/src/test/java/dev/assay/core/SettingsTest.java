package dev.assay.core;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @ParameterizedTest
    @CsvSource({
        "ASSAY_EXPIRE_ROW, ASSAY_EXPIRE_ROWS",
        "ASSAY_ULR, ASSAY_URL",
        "ASSAY_expire_rows, ASSAY_EXPIRE_ROWS",
        "ASSAY_KEEP_VERSION_GOLD, ASSAY_KEEP_VERSIONS_GOLD",
        "ASSAY_S3_SLIVER_BUCKET, ASSAY_S3_SILVER_BUCKET",
        "ASSAY_MEMORY_LIMIT, ASSAY_ENGINE_MEMORY_LIMIT"
    })
    void aMisspeltNameIsRefused(String typed, String meant) {
        assertThatThrownBy(() -> Settings.requireSpeltRight(List.of("PATH", "ASSAY_HOME", typed)))
                .isInstanceOf(AssayException.class)
                .hasMessageStartingWith(typed + " is not a setting. Did you mean " + meant + "?");
    }

    @Test
    void otherVariablesWithThePrefixAreLeftAlone() {
        assertThatCode(() -> Settings.requireSpeltRight(List.of(
                        "ASSAY_VERSION",
                        "ASSAY_DIR",
                        "ASSAY_REGISTRY_URL",
                        "ASSAY_QUERY_SERVICE_HOST",
                        "ASSAY_DB_PORT",
                        "ASSAY_GOLD_PORT_8080_TCP")))
                .doesNotThrowAnyException();
    }
}
