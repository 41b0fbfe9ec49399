package dev.assay.sealing;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.util.stream.LongStream;
import javax.crypto.AEADBadTagException;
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

    private static final int STRETCH_CHUNKS = 512;

    private FileCipher() {}

    public static void seal(Path plain, Path sealed, SealKey key) throws IOException {
        try (OutputStream out = sealing(Files.newOutputStream(sealed), key)) {
            Files.copy(plain, out);
        }
    }

    /** Closing it writes the last chunk, so the caller must discard a file whose content failed half-way. */
    public static OutputStream sealing(OutputStream sealed, SealKey key) {
        return new Sealer(new BufferedOutputStream(sealed, BUFFER_BYTES), new Chunks(Cipher.ENCRYPT_MODE, key, 0));
    }

    /** On all cores, each with a stretch of its own. */
    public static void open(Path sealed, Path plain, SealKey key) throws IOException {
        // The last chunk is never a full one, so a file that ends after a full one has been cut off.
        long chunks = Files.size(sealed) / (CHUNK_BYTES + TAG_BYTES) + 1;
        Files.write(plain, new byte[0]);
        try {
            LongStream.rangeClosed(0, (chunks - 1) / STRETCH_CHUNKS)
                    .parallel()
                    .forEach(stretch -> open(sealed, plain, key, stretch * STRETCH_CHUNKS, chunks));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static void open(Path sealed, Path plain, SealKey key, long first, long inAll) {
        try (FileChannel from = FileChannel.open(sealed);
                FileChannel to = FileChannel.open(plain, StandardOpenOption.WRITE);
                InputStream in = new BufferedInputStream(
                        Channels.newInputStream(from.position(first * (CHUNK_BYTES + TAG_BYTES))), BUFFER_BYTES);
                OutputStream out = new BufferedOutputStream(
                        Channels.newOutputStream(to.position(first * CHUNK_BYTES)), BUFFER_BYTES)) {
            Chunks chunks = new Chunks(Cipher.DECRYPT_MODE, key, first);
            byte[] chunk = new byte[CHUNK_BYTES + TAG_BYTES];
            for (long number = first; number < Math.min(inAll, first + STRETCH_CHUNKS); number++) {
                int count = in.readNBytes(chunk, 0, chunk.length);
                if (count < TAG_BYTES) {
                    throw new AEADBadTagException("cut off");
                }
                chunks.pass(chunk, count, number == inAll - 1, out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (GeneralSecurityException e) {
            throw new AssayException(ErrorCode.INTERNAL, sealed + " is damaged, or is not sealed under its key.", e);
        }
    }

    private static final class Chunks {
        private final int mode;
        private final SecretKeySpec secret;
        private final Cipher aes;
        private final byte[] result = new byte[CHUNK_BYTES + 2 * TAG_BYTES];
        private long number;

        Chunks(int mode, SealKey key, long first) {
            this.number = first;
            this.mode = mode;
            this.secret = new SecretKeySpec(key.secret(), "AES");
            try {
                this.aes = Cipher.getInstance("AES/GCM/NoPadding");
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }

        void pass(byte[] chunk, int count, boolean last, OutputStream out)
                throws IOException, GeneralSecurityException {
            byte[] nonce = ByteBuffer.allocate(NONCE_BYTES)
                    .putLong(number++)
                    .putInt(last ? 1 : 0)
                    .array();
            aes.init(mode, secret, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
            out.write(result, 0, aes.doFinal(chunk, 0, count, result));
        }
    }

    private static final class Sealer extends OutputStream {
        private final OutputStream out;
        private final Chunks chunks;
        private final byte[] chunk = new byte[CHUNK_BYTES];
        private int filled;
        private boolean closed;

        Sealer(OutputStream out, Chunks chunks) {
            this.out = out;
            this.chunks = chunks;
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0; done < length; ) {
                int count = Math.min(length - done, CHUNK_BYTES - filled);
                System.arraycopy(bytes, offset + done, chunk, filled, count);
                filled += count;
                done += count;
                if (filled == CHUNK_BYTES) {
                    pass(false);
                }
            }
        }

        @Override
        public void close() throws IOException {
            try (out) {
                if (!closed) {
                    closed = true;
                    pass(true);
                }
            }
        }

        private void pass(boolean last) throws IOException {
            try {
                chunks.pass(chunk, filled, last, out);
                filled = 0;
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
