package dev.assay.e2e;

import com.sun.net.httpserver.HttpServer;
import dev.assay.core.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** As much of an OpenID Connect provider as it takes to have tokens checked, on loopback. */
final class Issuer implements AutoCloseable {
    private final HttpServer web;
    private final KeyPair keys;

    Issuer() {
        try {
            keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
            web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
        RSAPublicKey key = (RSAPublicKey) keys.getPublic();
        serve("/.well-known/openid-configuration", Map.of("issuer", url(), "jwks_uri", url() + "/keys"));
        serve(
                "/keys",
                Map.of(
                        "keys",
                        List.of(Map.of(
                                "kty",
                                "RSA",
                                "kid",
                                "1",
                                "use",
                                "sig",
                                "n",
                                encode(key.getModulus().toByteArray()),
                                "e",
                                encode(key.getPublicExponent().toByteArray())))));
        web.start();
    }

    String url() {
        return "http://127.0.0.1:" + web.getAddress().getPort();
    }

    String token(String audience, long secondsLeft, String... groups) throws GeneralSecurityException {
        long now = Instant.now().getEpochSecond();
        String signed = Stream.of(
                        Map.of("alg", "RS256", "kid", "1"),
                        Map.of(
                                "iss",
                                url(),
                                "sub",
                                "someone",
                                "aud",
                                audience,
                                "iat",
                                now - 7200,
                                "exp",
                                now + secondsLeft,
                                "groups",
                                groups))
                .map(part -> encode(Json.write(part).getBytes(StandardCharsets.UTF_8)))
                .collect(Collectors.joining("."));
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(keys.getPrivate());
        signature.update(signed.getBytes(StandardCharsets.UTF_8));
        return signed + "." + encode(signature.sign());
    }

    private void serve(String path, Object document) {
        web.createContext(path, exchange -> {
            byte[] body = Json.write(document).getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    @Override
    public void close() {
        web.stop(0);
    }
}
