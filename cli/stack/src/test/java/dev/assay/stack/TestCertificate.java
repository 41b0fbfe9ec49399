package dev.assay.stack;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.assay.core.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Certificates of a private authority, right and wrong. keytool makes each when it is first needed. */
public enum TestCertificate {
    AUTHORITY("", "-ext bc:c"),
    GOOD("", "-signer authority -ext san=ip:127.0.0.1,dns:localhost"),
    UNKNOWN_ISSUER("is from an unknown issuer", "-ext san=ip:127.0.0.1"),
    WRONG_NAME("is for another host name", "-signer authority -ext san=dns:elsewhere.invalid"),
    EXPIRED("has expired", "-signer authority -ext san=ip:127.0.0.1 -startdate -2d -validity 1");

    /** For {@code @MethodSource}. */
    public static final String WRONG = "dev.assay.stack.TestCertificate#wrong";

    private static final String PASSWORD = "password";
    private static final Path FOLDER = newFolder();

    /** What a refusal says of it. */
    public final String cause;

    private final String options;

    TestCertificate(String cause, String options) {
        this.cause = "its certificate " + cause;
        this.options = options;
    }

    public static List<TestCertificate> wrong() {
        return List.of(UNKNOWN_ISSUER, WRONG_NAME, EXPIRED);
    }

    public static Path ca() {
        return AUTHORITY.certificate();
    }

    public Path certificate() {
        return made(".pem");
    }

    public Path key() {
        return made(".key");
    }

    public Map<String, String> settings() {
        return Map.of(
                "ASSAY_TLS_CERTIFICATE", certificate().toString(),
                "ASSAY_TLS_KEY", key().toString(),
                "ASSAY_TLS_CA", ca().toString());
    }

    public KeyManagerFactory keyManagers() {
        try {
            KeyStore keys = KeyStore.getInstance(made(".p12").toFile(), PASSWORD.toCharArray());
            if (this != AUTHORITY) {
                keys.deleteEntry(AUTHORITY.name());
            }
            KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            managers.init(keys, PASSWORD.toCharArray());
            return managers;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** For a server that shows it. */
    public SSLContext context() {
        try {
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(keyManagers().getKeyManagers(), null, null);
            return tls;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** On a free port of loopback, and not yet started. */
    public HttpsServer httpsServer() {
        try {
            HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            server.setHttpsConfigurator(new HttpsConfigurator(context()));
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized Path made(String ending) {
        try {
            if (Files.notExists(file(".pem"))) {
                make();
            }
            return file(ending);
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private void make() throws IOException, GeneralSecurityException {
        Path store = file(".p12");
        if (this != AUTHORITY) {
            Files.copy(AUTHORITY.made(".p12"), store);
        }
        List<String> keytool = new ArrayList<>(
                List.of(System.getProperty("java.home") + "/bin/keytool", "-keystore", store.toString()));
        keytool.addAll(
                List.of("-J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -alias %s -dname CN=%s -storepass %s %s"
                        .formatted(name(), name(), PASSWORD, options)
                        .split(" ")));
        Process process = new ProcessBuilder(keytool).redirectErrorStream(true).start();
        String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(said);
        }
        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        write(".key", "PRIVATE KEY", keys.getKey(name(), PASSWORD.toCharArray()).getEncoded());
        write(".pem", "CERTIFICATE", keys.getCertificate(name()).getEncoded());
    }

    private void write(String ending, String kind, byte[] bytes) throws IOException {
        String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes);
        Files.writeString(file(ending), "-----BEGIN " + kind + "-----\n" + text + "\n-----END " + kind + "-----\n");
    }

    private Path file(String ending) {
        return FOLDER.resolve(name() + ending);
    }

    /** With a space in its name, which every path must survive. */
    private static Path newFolder() {
        try {
            Path folder = Files.createTempDirectory("test certificates ");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> Folders.deleteTree(folder)));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
