package dev.assay.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.assay.core.Zone;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One server on loopback stands in for S3, STS and single sign-on. The chain runs in a JVM of its own with no other
 * variables, so it finds none of this machine's credentials, asks no metadata service, and can resolve no name.
 */
class DefaultChainTest {
    private final List<String> signatures = new CopyOnWriteArrayList<>();
    private final Instant later = Instant.now().plus(Duration.ofDays(1));
    private HttpServer amazon;

    @TempDir
    Path home;

    static final class Service {
        private Service() {}

        public static void main(String[] arguments) {
            S3Settings settings =
                    S3Settings.read(System.getenv(), Set.of(Zone.GOLD)).orElseThrow();
            Bucket bucket =
                    Bucket.connect(settings, Zone.GOLD, settings.logins().get(Zone.GOLD), Path.of(arguments[0]));
            bucket.io().client().headBucket(request -> request.bucket(bucket.name()));
            System.exit(0);
        }
    }

    @BeforeEach
    void start() throws IOException {
        amazon = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        amazon.createContext("/assay-dev-us-east-1-gold", exchange -> {
            signatures.add(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        amazon.createContext(
                "/federation/credentials",
                exchange -> answer(
                        exchange,
                        "a-sign-in".equals(exchange.getRequestHeaders().getFirst("x-amz-sso_bearer_token")),
                        """
                        {"roleCredentials": {"accessKeyId": "PERSON", "secretAccessKey": "s", "sessionToken": "t", "expiration": %d}}
                        """.formatted(later.toEpochMilli())));
        amazon.createContext(
                "/",
                exchange -> answer(
                        exchange,
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8).contains("WebIdentityToken=a-pod"),
                        """
                        <AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
                        <AccessKeyId>POD</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
                        <Expiration>%s</Expiration>
                        </Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>
                        """.formatted(later)));
        amazon.start();
    }

    @AfterEach
    void stop() {
        amazon.stop(0);
    }

    @Test
    void aPodsRoleSignsTheRequests() throws Exception {
        callS3(Map.of(
                "AWS_ROLE_ARN",
                "arn:aws:iam::000000000000:role/gold",
                "AWS_WEB_IDENTITY_TOKEN_FILE",
                Files.writeString(home.resolve("token"), "a-pod").toString()));

        assertThat(signatures).singleElement().asString().contains("Credential=POD/");
    }

    @Test
    void soDoesARoleFromSingleSignOn() throws Exception {
        Path cache = Files.createDirectories(home.resolve(".aws/sso/cache"));
        Files.writeString(home.resolve(".aws/config"), """
                [default]
                sso_session = work
                sso_account_id = 000000000000
                sso_role_name = gold
                [sso-session work]
                sso_region = us-east-1
                sso_start_url = %s
                """.formatted(url()));
        String name =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest("work".getBytes(UTF_8)));
        Files.writeString(cache.resolve(name + ".json"), """
                {"accessToken": "a-sign-in", "expiresAt": "%s"}
                """.formatted(later));

        callS3(Map.of());

        assertThat(signatures).singleElement().asString().contains("Credential=PERSON/");
    }

    private void callS3(Map<String, String> variables) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djdk.net.hosts.file=" + Files.createFile(home.resolve("hosts")),
                        "-Duser.home=" + home,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Service.class.getName(),
                        home.toString())
                .redirectErrorStream(true);
        command.environment().clear();
        command.environment().putAll(variables);
        command.environment()
                .putAll(Map.of(
                        "HOME",
                        home.toString(),
                        "AWS_EC2_METADATA_DISABLED",
                        "true",
                        "AWS_REGION",
                        "us-east-1",
                        "AWS_ENDPOINT_URL",
                        url(),
                        "ASSAY_S3_ENDPOINT",
                        url(),
                        "ASSAY_S3_CREDENTIALS",
                        "default-chain"));
        Process service = command.start();
        String output = new String(service.getInputStream().readAllBytes(), UTF_8);
        assertThat(service.waitFor()).as("%s", output).isZero();
    }

    private String url() {
        return "http://127.0.0.1:" + amazon.getAddress().getPort();
    }

    private static void answer(HttpExchange exchange, boolean known, String body) throws IOException {
        exchange.sendResponseHeaders(known ? 200 : 403, 0);
        exchange.getResponseBody().write((known ? body : "").getBytes(UTF_8));
        exchange.close();
    }
}
