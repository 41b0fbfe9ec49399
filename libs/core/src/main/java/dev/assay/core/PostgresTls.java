package dev.assay.core;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;

/** How a JDBC URL asks for TLS. Left alone, the driver takes any certificate, or none. */
public final class PostgresTls {
    /** As {@code sslfactory}, it makes the driver trust whom Java trusts. */
    public static final String JAVAS_TRUST = "org.postgresql.ssl.DefaultJavaSSLFactory";

    private PostgresTls() {}

    /** With the server's certificate and name verified, unless the URL has a mode of its own. */
    public static String verified(String url, Optional<Path> ca) {
        String full = has(url, "sslmode") ? url : url + (url.contains("?") ? "&" : "?") + "sslmode=verify-full";
        if (!full.contains("sslmode=verify-") || has(full, "sslrootcert|sslfactory")) {
            return full;
        }
        return full + ca.map(file -> "&sslrootcert=" + escaped(file)).orElse("&sslfactory=" + JAVAS_TRUST);
    }

    private static boolean has(String url, String parameter) {
        return url.matches(".*[?&](" + parameter + ")=.*");
    }

    /** So that libpq reads it too. */
    private static String escaped(Path file) {
        return URLEncoder.encode(file.toString(), StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("%2F", "/");
    }
}
