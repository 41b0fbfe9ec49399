package dev.assay.ingest.sources.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.sources.Place;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Certificates;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.sources.JsonLines;
import dev.assay.sources.Secrets;
import dev.assay.stack.TestCertificate;
import dev.assay.stack.TestPostgres;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PostgresTlsIT {
    /** The authority of the service's setting, and one of the source's own. */
    private static final List<String> TRUSTS = List.of("", "&sslrootcert=system", "&sslrootcert=${CA}");

    private static TestPostgres postgres;

    @BeforeAll
    static void start(@TempDir Path folder) throws SQLException {
        Certificates.trustInThisProcess(TestCertificate.ca());
        postgres = new TestPostgres(folder);
        postgres.execute("CREATE ROLE crm LOGIN PASSWORD 'hunter2'; GRANT CONNECT ON DATABASE postgres TO crm");
    }

    @AfterAll
    static void stop() {
        postgres.close();
    }

    @Test
    void aTableIsReadOverTls() throws IOException, SQLException {
        postgres.offer(TestCertificate.GOOD);

        for (String trust : TRUSTS) {
            assertThat(read(trust)).contains("\"ssl\":true");
        }
    }

    @Test
    void aLostFileOfAuthoritiesIsNoOutage() throws IOException, SQLException {
        postgres.offer(TestCertificate.GOOD);

        assertRefused("&sslrootcert=lost.pem", "lost.pem");
    }

    @ParameterizedTest
    @MethodSource(TestCertificate.WRONG)
    void aWrongCertificateIsNoOutage(TestCertificate wrong) throws IOException, SQLException {
        postgres.offer(wrong);

        TRUSTS.forEach(trust -> assertRefused(trust, wrong.cause));
    }

    private static void assertRefused(String trust, String cause) {
        assertThatThrownBy(() -> read(trust))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        AssayException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.SOURCE_FAILED));
    }

    private static String read(String trust) throws IOException {
        Place.Postgres place = new Place.Postgres(
                "postgres://crm:${PW}@" + postgres.address() + "/postgres?sslmode=verify-full" + trust,
                null,
                null,
                null,
                "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
                null,
                null);
        Secrets secrets =
                new Secrets(Map.of("PW", "hunter2", "CA", TestCertificate.ca().toString()));
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        new PostgresReader(place, secrets, new Cancellation()).readWhole(new JsonLines(file));
        return file.toString(UTF_8);
    }
}
