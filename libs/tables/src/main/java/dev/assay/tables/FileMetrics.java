package dev.assay.tables;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest may say of a Parquet file. A writer gives a row group no bounds if it holds a NaN, or a long text
 * that it cannot cut. Iceberg then takes the other groups' bounds for the file's, and a reader would skip rows by them.
 */
final class FileMetrics {
    private static final int FOOTER_TAIL_BYTES = 8;

    private final ParquetMetadata footer;
    private final Set<Integer> unbounded = new HashSet<>();
    private final Set<Integer> uncounted = new HashSet<>();

    FileMetrics(InputFile file) {
        this.footer = footer(file);
        for (BlockMetaData group : footer.getBlocks()) {
            group.getColumns().forEach(this::note);
        }
    }

    Metrics under(MetricsConfig config) {
        return corrected(ParquetUtil.footerMetrics(footer, Stream.empty(), config));
    }

    /** Of a position-delete file's paths and positions. The rows that it may keep can be personal. */
    Metrics ofPositions() {
        Metrics all = under(MetricsConfig.forPositionDelete());
        Set<Integer> others = new HashSet<>(all.columnSizes().keySet());
        others.removeAll(Set.of(MetadataColumns.DELETE_FILE_PATH.fieldId(), MetadataColumns.DELETE_FILE_POS.fieldId()));
        return new Metrics(
                all.recordCount(),
                without(all.columnSizes(), others),
                without(all.valueCounts(), others),
                without(all.nullValueCounts(), others),
                without(all.nanValueCounts(), others),
                without(all.lowerBounds(), others),
                without(all.upperBounds(), others));
    }

    /** Without the bounds and counts of NULLs that do not hold for every row group. */
    Metrics corrected(Metrics metrics) {
        return new Metrics(
                metrics.recordCount(),
                metrics.columnSizes(),
                metrics.valueCounts(),
                without(metrics.nullValueCounts(), uncounted),
                metrics.nanValueCounts(),
                without(metrics.lowerBounds(), unbounded),
                without(metrics.upperBounds(), unbounded));
    }

    /** Its names and field ids are the file's; a type may be a wider one. */
    Schema schema() {
        return ParquetSchemaUtil.convert(footer.getFileMetaData().getSchema());
    }

    List<Long> splitOffsets() {
        return ParquetUtil.getSplitOffsets(footer);
    }

    private void note(ColumnChunkMetaData chunk) {
        Type.ID field = footer.getFileMetaData()
                .getSchema()
                .getType(chunk.getPath().toArray())
                .getId();
        if (field == null) {
            return;
        }
        Statistics<?> statistics = chunk.getStatistics();
        if (statistics == null || !statistics.isNumNullsSet()) {
            uncounted.add(field.intValue());
        }
        if (statistics == null
                || (!statistics.hasNonNullValue() && statistics.getNumNulls() != chunk.getValueCount())) {
            unbounded.add(field.intValue());
        }
    }

    private static <T> @Nullable Map<Integer, T> without(@Nullable Map<Integer, T> byField, Set<Integer> fields) {
        if (byField == null) {
            return null;
        }
        Map<Integer, T> kept = new HashMap<>(byField);
        kept.keySet().removeAll(fields);
        return kept;
    }

    /** Parquet's own file reader needs Hadoop. */
    private static ParquetMetadata footer(InputFile file) {
        try (SeekableInputStream stream = file.newStream()) {
            DataInputStream in = new DataInputStream(stream);
            long tail = file.getLength() - FOOTER_TAIL_BYTES;
            stream.seek(Math.max(0, tail));
            int length = Integer.reverseBytes(in.readInt());
            if (length < 0 || length > tail) {
                throw new IOException(file.location() + " has no footer");
            }
            byte[] footer = new byte[length];
            stream.seek(tail - length);
            in.readFully(footer);
            return new ParquetMetadataConverter()
                    .fromParquetMetadata(Util.readFileMetaData(new ByteArrayInputStream(footer)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
