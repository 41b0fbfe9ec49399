package dev.assay.lakehouse.sealing;

import java.security.SecureRandom;

/** 256 random bits, under the number that a sealed cell names them by. */
public final class SealKey {
    public static final int BYTES = 32;

    private static final SecureRandom RANDOM = new SecureRandom();

    private final long id;
    private final byte[] secret;

    public SealKey(long id, byte[] secret) {
        this.id = id;
        this.secret = secret;
    }

    public static byte[] random(int bytes) {
        byte[] random = new byte[bytes];
        RANDOM.nextBytes(random);
        return random;
    }

    public long id() {
        return id;
    }

    public byte[] secret() {
        return secret;
    }
}
