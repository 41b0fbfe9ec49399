package dev.assay.kit.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.contracts.model.Span;
import dev.assay.core.Layer;
import dev.assay.core.Service;
import dev.assay.core.SettingGroup;
import io.smallrye.config.ConfigValidationException;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.SmallRyeConfig;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ServiceConfigTest {
    @Test
    void theDefaultsAreThoseOfTheManual() {
        ServiceConfig config = TestConfig.of(Map.of());

        assertThat(config.max().upload().asLongValue()).isEqualTo(256L << 30);
        assertThat(config.max().backlog()).isEqualTo(100);
        assertThat(config.max().datasetBacklog()).isEqualTo(20);
        assertThat(config.max().queries()).isEqualTo(8);
        assertThat(config.queryTimeLimit()).hasMinutes(10);
        assertThat(config.engine().timeLimit()).hasHours(2);
        assertThat(config.engine().memoryLimit()).isEqualTo("2GB");
        assertThat(config.engine().jobs()).isEqualTo(4);
        assertThat(config.expireRows()).isFalse();
        assertThat(config.keep().originals()).isEmpty();
        assertThat(Layer.values())
                .allMatch(layer -> config.keep().versionsOf(layer).equals(Span.parse("P7D")));
    }

    @Test
    void theSettingsPageHasEveryDefaultThatAServiceApplies() {
        SmallRyeConfig properties = TestConfig.properties(Map.of());
        Map<String, String> applied = new HashMap<>();
        for (String name : properties.getPropertyNames()) {
            ConfigValue value = properties.getConfigValue(name);
            if (name.startsWith("assay.") && value.getSourceOrdinal() < EnvConfigSource.ORDINAL) {
                applied.put(name.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_"), value.getValue());
            }
        }
        Map<String, String> described = new HashMap<>();
        SettingGroup.allVariables().forEach(variable -> described.put(variable.name(), variable.defaultValue()));

        assertThat(applied).containsKeys("ASSAY_MAX_UPLOAD", "ASSAY_ENGINE_JOBS");
        assertThat(described).containsAllEntriesOf(applied);
    }

    @Test
    void aVariablesUnderscoresStandForDotsAndDashesAlike() {
        ServiceConfig config = TestConfig.of(Map.of(
                "ASSAY_MAX_DATASET_BACKLOG", "3",
                "ASSAY_MAX_UPLOAD", "2M",
                "ASSAY_ENGINE_TIME_LIMIT", "30M",
                "ASSAY_EXPIRE_ROWS", "TRUE",
                "ASSAY_LAKE_ROOT", "/lake",
                "ASSAY_MASTER_KEY_FILE", "/keys",
                "ASSAY_TEMPORAL_UI_URL", "http://ui.invalid"));

        assertThat(config.max().datasetBacklog()).isEqualTo(3);
        assertThat(config.max().upload().asLongValue()).isEqualTo(2 << 20);
        assertThat(config.engine().timeLimit()).hasMinutes(30);
        assertThat(config.expireRows()).isTrue();
        assertThat(config.lakeRoot()).contains(Path.of("/lake"));
        assertThat(config.masterKeyFile()).contains(Path.of("/keys"));
        assertThat(config.temporal().uiUrl()).contains(URI.create("http://ui.invalid"));
    }

    @ParameterizedTest
    @EnumSource(Layer.class)
    void aLayersOwnRetentionHoldsForItAlone(Layer own) {
        ServiceConfig.Keep keep = TestConfig.of(
                        Map.of("ASSAY_KEEP_VERSIONS", "P2D", "ASSAY_KEEP_VERSIONS_" + own.name(), "P30D"))
                .keep();

        assertThat(Layer.values())
                .allSatisfy(layer ->
                        assertThat(keep.versionsOf(layer)).isEqualTo(Span.parse(layer == own ? "P30D" : "P2D")));
    }

    @Test
    void eachServiceHasItsOwnUrlAndPeopleGetThePublicOneIfThereIsOne() {
        ServiceConfig config = TestConfig.of(Map.of());

        assertThat(Service.values())
                .allSatisfy(
                        service -> assertThat(config.urls().of(service)).hasHost(service.moduleName() + ".invalid"));
        assertThat(config.urlForPeople()).hasHost("query-service.invalid");
        assertThat(TestConfig.of(Map.of("ASSAY_PUBLIC_URL", "https://public.invalid"))
                        .urlForPeople())
                .hasHost("public.invalid");
    }

    @ParameterizedTest
    @CsvSource({
        "ASSAY_EXPIRE_ROWS, yes, true or false",
        "ASSAY_LOG_JSON, 1, true or false",
        "ASSAY_MAX_QUERIES, 0, at least 1",
        "ASSAY_MAX_BACKLOG, -5, at least 1",
        "ASSAY_MAX_DATASET_BACKLOG, 99999999999, whole number",
        "ASSAY_ENGINE_JOBS, many, whole number",
        "ASSAY_KEEP_VERSIONS_GOLD, soon, length of time",
        "ASSAY_KEEP_ORIGINALS, 30, length of time"
    })
    void aWrongValueIsRefusedWithWhatItMustBe(String variable, String value, String advice) {
        assertThatThrownBy(() -> TestConfig.of(Map.of(variable, value)))
                .isInstanceOf(ConfigValidationException.class)
                .hasMessageContaining(advice);
    }

    @Test
    void allWrongValuesAreReportedTogether() {
        assertThatThrownBy(() -> TestConfig.of(Map.of("ASSAY_EXPIRE_ROWS", "yes", "ASSAY_MAX_QUERIES", "0")))
                .hasMessageContainingAll("true or false", "at least 1");
    }
}
