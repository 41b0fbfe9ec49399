package dev.assay.ingest.app.keys;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Sha256;
import dev.assay.sealing.SealKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The keys that wrap all others. They are the lines of a file, outside the database: the first wraps, and the others
 * only unwrap. A key is 32 or more characters of any random text. Not for use by two threads.
 */
final class MasterKeys {
    private static final int SHORTEST = 32;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    private final Path file;
    private final Map<String, SecretKeySpec> byId = new LinkedHashMap<>();
    private final Cipher aes;

    MasterKeys(Path file) {
        this.file = file;
        try {
            for (String line : Files.readAllLines(file).stream()
                    .map(String::strip)
                    .filter(text -> !text.isEmpty())
                    .toList()) {
                if (line.length() < SHORTEST) {
                    throw unusable("has a line of fewer than " + SHORTEST + " characters");
                }
                byId.put(
                        SealKey.idOfMaster(line),
                        new SecretKeySpec(HexFormat.of().parseHex(Sha256.of("key\n" + line)), "AES"));
            }
            this.aes = Cipher.getInstance("AES/GCM/NoPadding");
        } catch (IOException | GeneralSecurityException e) {
            throw unusable("cannot be read (" + e + ")");
        }
        if (byId.isEmpty()) {
            throw unusable("is empty");
        }
    }

    String currentId() {
        return byId.keySet().iterator().next();
    }

    byte[] wrap(byte[] secret) {
        byte[] nonce = SealKey.random(NONCE_BYTES);
        try {
            aes.init(Cipher.ENCRYPT_MODE, byId.get(currentId()), new GCMParameterSpec(TAG_BITS, nonce));
            byte[] wrapped = Arrays.copyOf(nonce, NONCE_BYTES + aes.getOutputSize(secret.length));
            aes.doFinal(secret, 0, secret.length, wrapped, NONCE_BYTES);
            return wrapped;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    byte[] unwrap(String masterId, byte[] wrapped) {
        SecretKeySpec master = byId.get(masterId);
        if (master == null) {
            throw unusable("lacks the key " + masterId + ", which the database's keys are wrapped with");
        }
        try {
            aes.init(Cipher.DECRYPT_MODE, master, new GCMParameterSpec(TAG_BITS, wrapped, 0, NONCE_BYTES));
            return aes.doFinal(wrapped, NONCE_BYTES, wrapped.length - NONCE_BYTES);
        } catch (GeneralSecurityException e) {
            throw new AssayException(
                    ErrorCode.INTERNAL,
                    "A key in the database is damaged. Restore the schema assay_ingest from a backup.",
                    e);
        }
    }

    private AssayException unusable(String why) {
        return new AssayException(
                ErrorCode.SETTING_INVALID,
                "The file of master keys, " + file + ", " + why
                        + ". Restore it: personal data cannot be read or written without it.");
    }
}
