package dev.assay.engine.duckdb.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/** A column chunk for parquet-java's decoders. That library's reader of whole files needs Hadoop. */
final class ParquetJava implements PageReader {
    private final Queue<DataPage> pages = new ArrayDeque<>();
    private final long values;
    private DictionaryPage dictionary;

    private ParquetJava(byte[] file, ColumnMetaData chunk) throws IOException {
        this.values = chunk.getNum_values();
        long start =
                chunk.isSetDictionary_page_offset() ? chunk.getDictionary_page_offset() : chunk.getData_page_offset();
        InputStream in = new ByteArrayInputStream(file, (int) start, (int) chunk.getTotal_compressed_size());
        while (in.available() > 0) {
            PageHeader header = Util.readPageHeader(in);
            int size = header.getUncompressed_page_size();
            BytesInput bytes = BytesInput.from(Zstd.decompress(in.readNBytes(header.getCompressed_page_size()), size));
            assertThat(bytes.size()).isEqualTo(size);
            DataPageHeader data = header.getData_page_header();
            if (data == null) {
                dictionary = new DictionaryPage(
                        bytes, header.getDictionary_page_header().getNum_values(), Encoding.PLAIN);
            } else {
                pages.add(new DataPageV1(
                        bytes,
                        data.getNum_values(),
                        size,
                        null,
                        Encoding.RLE,
                        Encoding.valueOf(data.getDefinition_level_encoding().name()),
                        Encoding.valueOf(data.getEncoding().name())));
            }
        }
    }

    /** Of an optional column of texts or longs. */
    static List<String> cells(byte[] file, String name) throws IOException {
        int footerBytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
        FileMetaData footer =
                Util.readFileMetaData(new ByteArrayInputStream(file, file.length - 8 - footerBytes, footerBytes));
        List<String> cells = new ArrayList<>();
        for (RowGroup group : footer.getRow_groups()) {
            ColumnMetaData chunk = group.getColumns().stream()
                    .map(column -> column.getMeta_data())
                    .filter(column -> column.getPath_in_schema().equals(List.of(name)))
                    .findFirst()
                    .orElseThrow();
            boolean text = chunk.getType() == org.apache.parquet.format.Type.BYTE_ARRAY;
            ColumnDescriptor column = new ColumnDescriptor(
                    new String[] {name},
                    Types.optional(text ? PrimitiveTypeName.BINARY : PrimitiveTypeName.INT64)
                            .named(name),
                    0,
                    1);
            ColumnReader reader =
                    new ColumnReaderImpl(column, new ParquetJava(file, chunk), new PrimitiveConverter() {}, null);
            for (long left = group.getNum_rows(); left > 0; left--) {
                cells.add(
                        reader.getCurrentDefinitionLevel() == 0
                                ? "NULL"
                                : text ? reader.getBinary().toStringUsingUTF8() : Long.toString(reader.getLong()));
                reader.consume();
            }
        }
        return cells;
    }

    @Override
    public DictionaryPage readDictionaryPage() {
        return dictionary;
    }

    @Override
    public long getTotalValueCount() {
        return values;
    }

    @Override
    public DataPage readPage() {
        return pages.poll();
    }
}
