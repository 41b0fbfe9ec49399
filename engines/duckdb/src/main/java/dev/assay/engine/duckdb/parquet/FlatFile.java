package dev.assay.engine.duckdb.parquet;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** A Parquet file of texts, longs and instants, with Iceberg's field ids. Parquet's own file writer needs Hadoop. */
final class FlatFile implements Closeable {
    private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

    private final OutputStream out;
    private final List<SchemaElement> columns;
    private final List<RowGroup> groups = new ArrayList<>();
    private long position;

    FlatFile(Path file, List<NestedField> fields) throws IOException {
        this.columns = fields.stream().map(FlatFile::column).toList();
        this.out = new BufferedOutputStream(Files.newOutputStream(file));
        write(MAGIC);
    }

    /** @param chunks one for each column */
    void addRowGroup(List<Chunk> chunks, int rows) throws IOException {
        long start = position;
        List<ColumnChunk> written = new ArrayList<>();
        long bytes = 0;
        for (int column = 0; column < columns.size(); column++) {
            ColumnMetaData metadata = write(columns.get(column), chunks.get(column), rows);
            written.add(new ColumnChunk(0).setMeta_data(metadata));
            bytes += metadata.getTotal_uncompressed_size();
        }
        groups.add(new RowGroup(written, bytes, rows).setFile_offset(start).setTotal_compressed_size(position - start));
    }

    void finish() throws IOException {
        List<SchemaElement> schema = new ArrayList<>(columns);
        schema.add(0, new SchemaElement("table").setNum_children(columns.size()));
        long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
        ByteArrayOutputStream footer = new ByteArrayOutputStream();
        Util.writeFileMetaData(
                new FileMetaData(1, schema, rows, groups)
                        .setCreated_by("Assay version 1")
                        .setColumn_orders(
                                Collections.nCopies(columns.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()))),
                footer);
        write(footer.toByteArray());
        write(BytesUtils.intToBytes(footer.size()));
        write(MAGIC);
    }

    private ColumnMetaData write(SchemaElement column, Chunk chunk, int rows) throws IOException {
        long start = position;
        long saved = 0;
        ColumnMetaData metadata = new ColumnMetaData()
                .setType(column.getType())
                .setPath_in_schema(List.of(column.getName()))
                .setCodec(CompressionCodec.ZSTD)
                .setNum_values(rows)
                .setStatistics(chunk.statistics());
        metadata.addToEncodings(Encoding.RLE);
        for (Chunk.Page page : chunk.pages()) {
            if (page.header().isSetDictionary_page_header()) {
                metadata.setDictionary_page_offset(position);
                metadata.addToEncodings(Encoding.PLAIN);
            } else {
                metadata.setData_page_offset(position);
                metadata.addToEncodings(page.header().getData_page_header().getEncoding());
            }
            ByteArrayOutputStream header = new ByteArrayOutputStream();
            Util.writePageHeader(page.header(), header);
            write(header.toByteArray());
            write(page.compressed());
            saved += page.header().getUncompressed_page_size() - page.compressed().length;
        }
        return metadata.setTotal_compressed_size(position - start).setTotal_uncompressed_size(position - start + saved);
    }

    private void write(byte[] bytes) throws IOException {
        out.write(bytes);
        position += bytes.length;
    }

    private static SchemaElement column(NestedField field) {
        SchemaElement column = new SchemaElement(field.name())
                .setField_id(field.fieldId())
                .setRepetition_type(FieldRepetitionType.OPTIONAL);
        return switch (field.type().typeId()) {
            case STRING ->
                column.setType(Type.BYTE_ARRAY)
                        .setConverted_type(ConvertedType.UTF8)
                        .setLogicalType(LogicalType.STRING(new StringType()));
            case LONG -> column.setType(Type.INT64);
            case TIMESTAMP ->
                column.setType(Type.INT64)
                        .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
                        .setLogicalType(
                                LogicalType.TIMESTAMP(new TimestampType(true, TimeUnit.MICROS(new MicroSeconds()))));
            default -> throw new IllegalArgumentException("Not a flat column: " + field);
        };
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
