package dev.assay.stack;

import static dev.assay.stack.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.PostgresTls;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class StackTlsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource(TestCertificate.WRONG)
    void aWrongCertificateStartsNothing(TestCertificate wrong) {
        assertUpIsRefused(wrong.settings(), wrong.cause);
    }

    @Test
    void aFileThatIsMissingOrOfAnotherKindIsNamed() {
        Map<String, String> variables = new HashMap<>(TestCertificate.GOOD.settings());
        variables.put("ASSAY_TLS_KEY", TestCertificate.ca().toString());
        assertUpIsRefused(variables, "must be a private key");
        variables.put("ASSAY_TLS_CERTIFICATE", "lost.pem");
        assertUpIsRefused(variables, "ASSAY_TLS_CERTIFICATE names " + folder.resolve("lost.pem"));
        variables.remove("ASSAY_TLS_CA");
        assertUpIsRefused(variables, "Set ASSAY_TLS_CA too");
    }

    @Test
    void tlsLastsUntilItIsSetToNone() {
        Addresses secure = stored(Addresses.DEFAULT.updatedBy(settings(
                Map.of("ASSAY_TLS_CERTIFICATE", "a.pem", "ASSAY_TLS_KEY", "a.key", "ASSAY_TLS_CA", "ca.pem"))));

        assertThat(secure.updatedBy(settings(Map.of())).ca()).contains(folder.resolve("ca.pem"));
        assertThat(secure.updatedBy(settings(Map.of("ASSAY_TLS_CERTIFICATE", "none"))))
                .isEqualTo(Addresses.DEFAULT);
        assertThat(Addresses.DEFAULT.updatedBy(settings(Map.of("ASSAY_TLS_CA", "ca.pem"))))
                .isEqualTo(Addresses.DEFAULT);
    }

    @Test
    void temporalsSettingsLastButItsKeyGoesToNoOtherServer() {
        Addresses managed = stored(Addresses.DEFAULT.updatedBy(settings(Map.of(
                "ASSAY_TEMPORAL_ADDRESS", "one.invalid:7233",
                "ASSAY_TEMPORAL_NAMESPACE", "lake",
                "ASSAY_TEMPORAL_API_KEY", "hunter2"))));
        Map<String, String> withoutKey = Map.of("ASSAY_TEMPORAL_NAMESPACE", "lake");

        assertThat(managed.updatedBy(settings(Map.of())).temporalVariables())
                .containsEntry("ASSAY_TEMPORAL_API_KEY", "hunter2")
                .containsAllEntriesOf(withoutKey);
        assertThat(managed.updatedBy(settings(Map.of("ASSAY_TEMPORAL_API_KEY", "none")))
                        .temporalVariables())
                .isEqualTo(withoutKey);
        assertThat(managed.updatedBy(settings(Map.of("ASSAY_TEMPORAL_ADDRESS", "two.invalid:7233")))
                        .temporalVariables())
                .isEqualTo(withoutKey);
        assertThat(managed.updatedBy(settings(Map.of("ASSAY_TEMPORAL_ADDRESS", "local"))))
                .isEqualTo(Addresses.DEFAULT);
        assertUpIsRefused(withoutKey, "Set ASSAY_TEMPORAL_ADDRESS too");
    }

    @ParameterizedTest
    @CsvSource({
        "'', ?sslmode=verify-full&sslrootcert=/a%20b/ca.pem",
        "?sslrootcert=own.pem, ?sslrootcert=own.pem&sslmode=verify-full",
        "?sslmode=verify-ca, ?sslmode=verify-ca&sslrootcert=/a%20b/ca.pem",
        "?sslmode=disable, ?sslmode=disable"
    })
    void postgresIsVerifiedUnlessItsUrlSaysOtherwise(String given, String used) {
        String url = "jdbc:postgresql://db.invalid/assay";

        assertThat(PostgresTls.verified(url + given, Optional.of(Path.of("/a b/ca.pem"))))
                .isEqualTo(url + used);
    }

    private void assertUpIsRefused(Map<String, String> variables, String cause) {
        assertRefused(ErrorCode.SETTING_INVALID, () -> new LocalStack(settings(variables)).up(line -> {}))
                .hasMessageContaining(cause);
        assertThat(folder).isEmptyDirectory();
    }

    private static Addresses stored(Addresses addresses) {
        return Json.read(Json.write(addresses), Addresses.class);
    }

    private StackSettings settings(Map<String, String> variables) {
        Map<String, String> all = new HashMap<>(variables);
        all.put("ASSAY_HOME", "home");
        return new StackSettings(all, folder, folder);
    }
}
