package dev.assay.lakehouse.sealing;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Seals a file under a key that is used for no other, in chunks of AES-256-GCM. A chunk's nonce is its number and
 * whether it is the last, so chunks can be neither moved nor cut off.
 */
public final class FileCipher {
    /** Small, since the JVM compiles the cipher's fast path only after many calls. */
    private static final int CHUNK_BYTES = 1 << 14;

    private static final int TAG_BYTES = 16;
    private static final int NONCE_BYTES = 12;
    private static final int BUFFER_BYTES = 1 << 20;

    private FileCipher() {}

    public static void seal(Path plain, Path sealed, SealKey key) throws IOException {
        run(Cipher.ENCRYPT_MODE, plain, sealed, key, CHUNK_BYTES);
    }

    public static void open(Path sealed, Path plain, SealKey key) throws IOException {
        run(Cipher.DECRYPT_MODE, sealed, plain, key, CHUNK_BYTES + TAG_BYTES);
    }

    private static void run(int mode, Path from, Path to, SealKey key, int chunkBytes) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(from), BUFFER_BYTES);
                OutputStream out = new BufferedOutputStream(Files.newOutputStream(to), BUFFER_BYTES)) {
            Cipher aes = Cipher.getInstance("AES/GCM/NoPadding");
            SecretKeySpec secret = new SecretKeySpec(key.secret(), "AES");
            byte[] chunk = new byte[chunkBytes];
            byte[] result = new byte[chunkBytes + TAG_BYTES];
            boolean last = false;
            for (long number = 0; !last; number++) {
                int count = in.readNBytes(chunk, 0, chunkBytes);
                last = count < chunkBytes;
                byte[] nonce = ByteBuffer.allocate(NONCE_BYTES)
                        .putLong(number)
                        .putInt(last ? 1 : 0)
                        .array();
                aes.init(mode, secret, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
                out.write(result, 0, aes.doFinal(chunk, 0, count, result));
            }
        } catch (GeneralSecurityException e) {
            throw new AssayException(ErrorCode.INTERNAL, from + " is damaged, or is not sealed under its key.", e);
        }
    }
}
