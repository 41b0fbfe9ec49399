package dev.assay.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Certificates in PEM, and TLS that trusts them. */
public final class Certificates {
    public static final String CERTIFICATE = "ASSAY_TLS_CERTIFICATE";
    public static final String KEY = "ASSAY_TLS_KEY";
    public static final String CA = "ASSAY_TLS_CA";
    public static final String PROVIDED_BY = "ASSAY_TLS_PROVIDED_BY";

    /** Unlike PKCS #12, it is read with no password. */
    private static final String STORE_TYPE = "JKS";

    private Certificates() {}

    /** TLS that trusts the certificates in this PEM, and no others. */
    public static SSLContext trusting(InputStream pem) throws IOException, GeneralSecurityException {
        return context(store(parse(pem)));
    }

    /** TLS that trusts the authorities in this file besides Java's. */
    public static SSLContext alsoTrusting(Path ca) {
        try {
            return context(withJavas(ca));
        } catch (IOException | GeneralSecurityException e) {
            throw unusable(CA, ca, e);
        }
    }

    /** Adds to Java's authorities for the whole process, in the one way that every client library heeds. */
    public static void trustInThisProcess(Path ca) {
        try {
            KeyStore trusted = withJavas(ca);
            Path file = Files.createTempFile("authorities-", ".jks");
            file.toFile().deleteOnExit();
            try (OutputStream out = Files.newOutputStream(file)) {
                trusted.store(out, new char[0]);
            }
            System.setProperty("javax.net.ssl.trustStore", file.toString());
            System.setProperty("javax.net.ssl.trustStoreType", STORE_TYPE);
            System.clearProperty("javax.net.ssl.trustStorePassword");
            SSLContext.setDefault(context(trusted));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (GeneralSecurityException e) {
            throw unusable(CA, ca, e);
        }
    }

    /** Checks a server's chain as a client would, but for its name. */
    public static void verify(List<X509Certificate> chain, List<X509Certificate> authorities)
            throws IOException, GeneralSecurityException {
        chain.get(0).checkValidity();
        manager(store(authorities)).checkServerTrusted(chain.toArray(X509Certificate[]::new), "UNKNOWN");
    }

    /** @param setting the one that names the file */
    public static List<X509Certificate> read(String setting, Path file) {
        try (InputStream pem = Files.newInputStream(file)) {
            return parse(pem);
        } catch (IOException | CertificateException e) {
            throw unusable(setting, file, e);
        }
    }

    /** Gives the file's text. */
    public static String readKey(String setting, Path file) {
        try {
            String pem = Files.readString(file);
            if (!pem.contains("PRIVATE KEY-----") || pem.contains("ENCRYPTED")) {
                throw new AssayException(
                        ErrorCode.SETTING_INVALID,
                        "%s names %s, which must be a private key in PEM, with no passphrase."
                                .formatted(setting, file));
            }
            return pem;
        } catch (IOException e) {
            throw unusable(setting, file, e);
        }
    }

    private static List<X509Certificate> parse(InputStream pem) throws CertificateException {
        List<X509Certificate> all = CertificateFactory.getInstance("X.509").generateCertificates(pem).stream()
                .map(X509Certificate.class::cast)
                .toList();
        if (all.isEmpty()) {
            throw new CertificateException("There is no certificate in it.");
        }
        return all;
    }

    private static KeyStore withJavas(Path ca) throws IOException, GeneralSecurityException {
        List<X509Certificate> all = new ArrayList<>(read(CA, ca));
        all.addAll(List.of(manager(null).getAcceptedIssuers()));
        return store(all);
    }

    private static KeyStore store(List<X509Certificate> certificates) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(STORE_TYPE);
        store.load(null, null);
        for (X509Certificate each : certificates) {
            store.setCertificateEntry("ca-" + store.size(), each);
        }
        return store;
    }

    /** @param trusted null for Java's */
    private static X509TrustManager manager(@Nullable KeyStore trusted) throws GeneralSecurityException {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        return (X509TrustManager) trust.getTrustManagers()[0];
    }

    private static SSLContext context(KeyStore trusted) throws GeneralSecurityException {
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, new TrustManager[] {manager(trusted)}, null);
        return tls;
    }

    private static AssayException unusable(String setting, Path file, Exception cause) {
        return new AssayException(
                ErrorCode.SETTING_INVALID,
                "%s names %s, which cannot be read as PEM (%s). Correct the setting or the file."
                        .formatted(setting, file, cause),
                cause);
    }
}
