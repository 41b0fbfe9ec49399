package dev.assay.query.console;

import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Stands in for tokens in links, which browsers and terminals keep. A ticket works once, and a restart voids it. */
final class Tickets {
    static final int MOST = 1000;

    private static final Duration LIFE = Duration.ofHours(1);
    private static final int RANDOM_BYTES = 18;

    private final InstantSource clock;
    private final SecureRandom random = new SecureRandom();
    private final Map<String, Ticket> oldestFirst = new LinkedHashMap<>();

    record Ticket(String code, String token, Instant expiresAt) {}

    Tickets(InstantSource clock) {
        this.clock = clock;
    }

    synchronized Ticket issue(String token) {
        if (oldestFirst.size() == MOST) {
            oldestFirst.remove(oldestFirst.keySet().iterator().next());
        }
        byte[] code = new byte[RANDOM_BYTES];
        random.nextBytes(code);
        Ticket ticket = new Ticket(
                HexFormat.of().formatHex(code), token, clock.instant().plus(LIFE));
        oldestFirst.put(ticket.code(), ticket);
        return ticket;
    }

    /** The token that it stands for. */
    synchronized Optional<String> redeem(String code) {
        return Optional.ofNullable(oldestFirst.remove(code))
                .filter(ticket -> clock.instant().isBefore(ticket.expiresAt()))
                .map(Ticket::token);
    }
}
