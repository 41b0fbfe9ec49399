package dev.assay.engine.duckdb.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/** Collects the bytes of one page after another, and compresses each. */
final class PageBuffer extends OutputStream {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(1);
    private byte[] bytes = new byte[1 << 10];
    /** Off the heap: while native code holds an array, no garbage is collected and other threads run out of memory. */
    private ByteBuffer outside = ByteBuffer.allocate(0);

    private int length;

    @Override
    public void write(int b) {
        reserve(1);
        bytes[length++] = (byte) b;
    }

    @Override
    public void write(byte[] source, int from, int count) {
        reserve(count);
        System.arraycopy(source, from, bytes, length, count);
        length += count;
    }

    void writeInt(int value) {
        reserve(Integer.BYTES);
        INTS.set(bytes, length, value);
        length += Integer.BYTES;
    }

    void writeLong(long value) {
        reserve(Long.BYTES);
        LONGS.set(bytes, length, value);
        length += Long.BYTES;
    }

    void writeText(byte[] source, int from, int count) {
        writeInt(count);
        write(source, from, count);
    }

    /** Takes what has been written since the last page. */
    Chunk.Page page(PageType type) {
        int room = (int) Zstd.compressBound(length);
        if (outside.capacity() < length + room) {
            outside = ByteBuffer.allocateDirect(bytes.length + (int) Zstd.compressBound(bytes.length));
        }
        outside.put(0, bytes, 0, length);
        byte[] compressed = new byte[zstd.compressDirectByteBuffer(outside, length, room, outside, 0, length)];
        outside.get(length, compressed);
        PageHeader header = new PageHeader(type, length, compressed.length);
        length = 0;
        return new Chunk.Page(header, compressed);
    }

    private void reserve(int count) {
        if (count > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, Math.max(length + count, bytes.length * 2));
        }
    }

    @Override
    public void close() {
        zstd.close();
    }
}
