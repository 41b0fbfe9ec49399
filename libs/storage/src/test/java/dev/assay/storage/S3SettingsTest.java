package dev.assay.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.Service;
import dev.assay.core.Zone;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class S3SettingsTest {
    private final Map<String, String> variables = new HashMap<>(Map.of(
            "ASSAY_S3_ENDPOINT", "http://127.0.0.1:1", "ASSAY_S3_ACCESS_KEY", "gold", "ASSAY_S3_SECRET_KEY", "hush"));

    private S3Settings read() {
        return S3Settings.read(variables, Zone.readBy(Service.GOLD)).orElseThrow();
    }

    @Test
    void withoutAnEndpointTheLakeIsAFolder() {
        variables.put("ASSAY_S3_ENDPOINT", " ");
        assertThat(S3Settings.read(variables, Zone.readBy(Service.GOLD))).isEmpty();
    }

    @Test
    void bucketsAreNamedByEnvironmentAndRegionUnlessNamedOutright() {
        assertThat(read().bucket(Zone.BRONZE)).isEqualTo("assay-dev-us-east-1-bronze");
        variables.putAll(Map.of(
                "ASSAY_ENVIRONMENT", "prod",
                "ASSAY_S3_REGION", "eu-west-1",
                "ASSAY_S3_BUCKETS", "acme-{layer}-{region}-{environment}",
                "ASSAY_S3_GOLD_BUCKET", "reports"));
        assertThat(read().bucket(Zone.LANDING)).isEqualTo("acme-landing-eu-west-1-prod");
        assertThat(read().bucket(Zone.GOLD)).isEqualTo("reports");
    }

    @Test
    void aLayersOwnKeysWinAndNoSecretIsPrinted() {
        variables.putAll(Map.of("ASSAY_S3_SILVER_ACCESS_KEY", "reader", "ASSAY_S3_SILVER_SECRET_KEY", "shush"));
        assertThat(read().logins())
                .isEqualTo(Map.of(
                        Zone.SILVER, new S3Settings.Keys("reader", "shush"),
                        Zone.GOLD, new S3Settings.Keys("gold", "hush"),
                        Zone.PLATINUM, new S3Settings.Keys("gold", "hush")));
        assertThat(read().toString()).doesNotContain("hush");
    }

    @Test
    void theDefaultChainIsOnlyForThoseWhoAskForIt() {
        variables.keySet().removeIf(name -> name.endsWith("_KEY"));
        assertThatThrownBy(this::read).hasMessageContaining("no credentials for silver");
        variables.put("ASSAY_S3_CREDENTIALS", "default-chain");
        assertThat(read().logins().values()).containsOnly(new S3Settings.DefaultChain());
    }

    @ParameterizedTest
    @CsvSource({"0,0", "2kb,2048", "500MB,524288000", "3 GiB,3221225472"})
    void theCacheHasASize(String text, long bytes) {
        variables.put("ASSAY_S3_CACHE_SIZE", text);
        assertThat(read().cacheBytes()).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "ASSAY_S3_ENDPOINT,localhost:8333,must be an http",
        "ASSAY_S3_ENDPOINT,http://me:hush@localhost,no user",
        "ASSAY_S3_BUCKETS,lake,would share the bucket lake",
        "ASSAY_ENVIRONMENT,My_Env,cannot name a bucket",
        "ASSAY_S3_GOLD_ACCESS_KEY,half,Set both",
        "ASSAY_S3_PATH_STYLE,yes,true or false",
        "ASSAY_S3_CACHE_SIZE,10,such as 500MB"
    })
    void aWrongSettingIsNamed(String name, String value, String message) {
        variables.put(name, value);
        assertThatThrownBy(this::read).hasMessageContainingAll(name, message).hasMessageNotContaining("hush");
    }
}
