package dev.assay.sealing;

import dev.assay.core.Sha256;
import java.security.DrbgParameters;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;

/** 256 random bits, under the number that a sealed cell names them by. */
public final class SealKey {
    public static final int BYTES = 32;

    /** The default one reads a device under one lock for each call, which is most of the cost of a new key. */
    private static final ThreadLocal<SecureRandom> RANDOM = ThreadLocal.withInitial(SealKey::generator);

    private final long id;
    private final byte[] secret;

    public SealKey(long id, byte[] secret) {
        this.id = id;
        this.secret = secret;
    }

    /** What stands beside each key that this line of the file of master keys has wrapped. */
    public static String idOfMaster(String line) {
        return Sha256.of("id\n" + line.strip()).substring(0, 8);
    }

    public static byte[] random(int bytes) {
        byte[] random = new byte[bytes];
        RANDOM.get().nextBytes(random);
        return random;
    }

    public long id() {
        return id;
    }

    public byte[] secret() {
        return secret;
    }

    private static SecureRandom generator() {
        try {
            return SecureRandom.getInstance(
                    "DRBG", DrbgParameters.instantiation(BYTES * Byte.SIZE, DrbgParameters.Capability.NONE, null));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
