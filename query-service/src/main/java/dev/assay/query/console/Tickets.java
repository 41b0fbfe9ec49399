package dev.assay.query.console;

import dev.assay.core.Sha256;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jdbi.v3.core.Jdbi;

/**
 * Stands in for tokens in links, which browsers and terminals keep. A ticket works once, at any replica. PostgreSQL has
 * its token only sealed under the ticket's own code, and that only as a hash.
 */
final class Tickets {
    private static final int MOST = 1000;
    private static final Duration LIFE = Duration.ofHours(1);
    private static final int RANDOM_BYTES = 18;
    /** A key seals one token, so the nonce need not vary. */
    private static final GCMParameterSpec NONCE = new GCMParameterSpec(128, new byte[12]);

    private final Jdbi jdbi;
    private final InstantSource clock;
    private final SecureRandom random = new SecureRandom();

    record Ticket(String code, Instant expiresAt) {}

    Tickets(Jdbi jdbi, InstantSource clock) {
        this.jdbi = jdbi;
        this.clock = clock;
    }

    Ticket issue(String token) {
        byte[] code = new byte[RANDOM_BYTES];
        random.nextBytes(code);
        Ticket ticket =
                new Ticket(HexFormat.of().formatHex(code), clock.instant().plus(LIFE));
        jdbi.useHandle(handle -> {
            handle.execute(
                    "INSERT INTO console_tickets VALUES (?, ?, ?)",
                    Sha256.of(ticket.code()),
                    crypt(Cipher.ENCRYPT_MODE, ticket.code(), token.getBytes(StandardCharsets.UTF_8)),
                    ticket.expiresAt());
            handle.execute("""
                    DELETE FROM console_tickets WHERE expires_at <= ?
                        OR code_sha256 IN (SELECT code_sha256 FROM console_tickets ORDER BY expires_at DESC OFFSET ?)
                    """, clock.instant(), MOST);
        });
        return ticket;
    }

    /** The token that it stands for. */
    Optional<String> redeem(String code) {
        return jdbi.withHandle(handle -> handle.select(
                                "DELETE FROM console_tickets WHERE code_sha256 = ? AND expires_at > ? RETURNING sealed_token",
                                Sha256.of(code),
                                clock.instant())
                        .mapTo(byte[].class)
                        .findOne())
                .map(stored -> new String(crypt(Cipher.DECRYPT_MODE, code, stored), StandardCharsets.UTF_8));
    }

    private static byte[] crypt(int mode, String code, byte[] input) {
        try {
            Cipher aes = Cipher.getInstance("AES/GCM/NoPadding");
            aes.init(mode, new SecretKeySpec(HexFormat.of().parseHex(Sha256.of("key\n" + code)), "AES"), NONCE);
            return aes.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
