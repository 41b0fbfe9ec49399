package dev.assay.sealing;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Seals a cell as {@code OWNER:KEY[.KEY...]:BASE64}, with AES-256-GCM under all the keys together. The nonce is a keyed
 * hash of the value, so one person's equal values are sealed alike, and each is worked on once however many rows have
 * it. Not for use by two threads.
 */
public final class CellCipher {
    /** Begins a cell under its people's keys. */
    public static final String OF_PEOPLE = "s:";
    /** Begins one under its dataset's key. */
    public static final String OF_DATASET = "d:";
    /** Begins a wiped cell of a row that silver had rejected, and which so must not count as a version of its key. */
    public static final String OF_REJECT = "r:";

    /** Stands before and after the sealed form of a misfit, in a column that is otherwise clear. */
    public static final String MISFIT = "\u0001";

    /** The number of no key: what arrives for someone who has been erased is not stored at all. */
    private static final long NO_KEY = 0;

    /** Values are padded to a multiple of this, so that their length does not tell a few possible ones apart. */
    private static final int BLOCK_BYTES = 32;

    /** No UTF-8 has it. */
    private static final byte PADDING = (byte) 0xff;

    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    private final Cipher aes;
    private final Mac hmac;
    private final MessageDigest derivation;
    private byte[] lastNonce = new byte[0];
    private String lastSealed = "";

    public CellCipher() {
        try {
            this.aes = Cipher.getInstance("AES/GCM/NoPadding");
            this.hmac = Mac.getInstance("HmacSHA256");
            this.derivation = MessageDigest.getInstance("SHA-512");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A cell that nothing opens. */
    public static String erased(String owner) {
        return owner + NO_KEY + ":";
    }

    public static List<Long> keysOf(String sealed) {
        String ids = sealed.substring(OF_PEOPLE.length(), sealed.lastIndexOf(':'));
        return ids.indexOf('.') < 0
                ? List.of(Long.valueOf(ids))
                : Stream.of(ids.split("\\.")).map(Long::valueOf).toList();
    }

    public String seal(String owner, List<SealKey> keys, String value) {
        byte[] derived = derive(keys);
        byte[] plain = padded(value.getBytes(StandardCharsets.UTF_8));
        try {
            hmac.init(new SecretKeySpec(derived, SealKey.BYTES, SealKey.BYTES, "HmacSHA256"));
            byte[] nonce = Arrays.copyOf(hmac.doFinal(plain), NONCE_BYTES);
            // The JDK refuses a nonce twice in a row, even for the same value.
            if (!Arrays.equals(nonce, lastNonce)) {
                aes.init(
                        Cipher.ENCRYPT_MODE,
                        new SecretKeySpec(derived, 0, SealKey.BYTES, "AES"),
                        new GCMParameterSpec(TAG_BITS, nonce));
                byte[] sealed = Arrays.copyOf(nonce, NONCE_BYTES + aes.getOutputSize(plain.length));
                aes.doFinal(plain, 0, plain.length, sealed, NONCE_BYTES);
                StringJoiner ids = new StringJoiner(".", owner, ":");
                keys.forEach(key -> ids.add(Long.toString(key.id())));
                lastNonce = nonce;
                lastSealed = ids + Base64.getUrlEncoder().withoutPadding().encodeToString(sealed);
            }
            return lastSealed;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Empty if one of its keys is not among these. */
    public Optional<String> open(String cell, Map<Long, SealKey> known) {
        List<SealKey> keys = new ArrayList<>();
        for (long id : keysOf(cell)) {
            SealKey key = known.get(id);
            if (key == null) {
                return Optional.empty();
            }
            keys.add(key);
        }
        byte[] sealed = Base64.getUrlDecoder().decode(cell.substring(cell.lastIndexOf(':') + 1));
        try {
            aes.init(
                    Cipher.DECRYPT_MODE,
                    new SecretKeySpec(derive(keys), 0, SealKey.BYTES, "AES"),
                    new GCMParameterSpec(TAG_BITS, sealed, 0, NONCE_BYTES));
            byte[] plain = aes.doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES);
            int length = plain.length;
            while (length > 0 && plain[length - 1] == PADDING) {
                length--;
            }
            return Optional.of(new String(plain, 0, length, StandardCharsets.UTF_8));
        } catch (GeneralSecurityException e) {
            throw new AssayException(
                    ErrorCode.INTERNAL,
                    "A sealed cell does not open under the keys " + keysOf(cell)
                            + ": the lake and the database are not of the same installation, or a file is damaged.",
                    e);
        }
    }

    private static byte[] padded(byte[] value) {
        byte[] padded = Arrays.copyOf(value, (Math.max(0, value.length - 1) / BLOCK_BYTES + 1) * BLOCK_BYTES);
        Arrays.fill(padded, value.length, padded.length, PADDING);
        return padded;
    }

    private byte[] derive(List<SealKey> keys) {
        keys.forEach(key -> derivation.update(key.secret()));
        return derivation.digest();
    }
}
