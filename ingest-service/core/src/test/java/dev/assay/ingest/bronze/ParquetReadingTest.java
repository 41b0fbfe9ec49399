package dev.assay.ingest.bronze;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.BronzeBatch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetReadingTest {
    @TempDir
    Path folder;

    private TestBronze lake;

    @BeforeEach
    void makeLake() {
        lake = new TestBronze(folder).lenient("name: a, logicalType: string");
    }

    private BronzeBatch append(byte[] file) {
        return lake.append(lake.landed("[1]*.csv", List.of(file)));
    }

    private BronzeBatch append(String select) {
        return append(ParquetFiles.of(folder, select));
    }

    /** As a program other than DuckDB might write it. */
    private byte[] withFooter(String select, Consumer<FileMetaData> change) throws IOException {
        return withFooter(select, "COMPRESSION zstd", change);
    }

    private byte[] withFooter(String select, String options, Consumer<FileMetaData> change) throws IOException {
        byte[] file = ParquetFiles.of(folder, select, options);
        int start = file.length
                - 8
                - ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(file, start, file.length));
        change.accept(footer);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(file, 0, start);
        Util.writeFileMetaData(footer, out);
        out.write(ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(out.size() - start)
                .array());
        out.write(file, 0, 4);
        return out.toByteArray();
    }

    @Test
    void everyValueBecomesTextThatLosesNothing() {
        Map<String, String> values = new LinkedHashMap<>();
        values.put("''", "");
        values.put("NULL::VARCHAR", "NULL");
        values.put("'a,\"' || chr(10)", "a,\"\n");
        values.put("12345678901234567.89", "12345678901234567.89");
        values.put("18446744073709551615::UBIGINT", "18446744073709551615");
        values.put("0.1::FLOAT", "0.1");
        values.put("true", "true");
        values.put("DATE '2026-08-20'", "2026-08-20");
        values.put("TIMESTAMPTZ '2026-03-01 01:30:00+03'", "2026-02-28 22:30:00Z");
        values.put("TIMESTAMP_NS '2026-03-01 01:30:00.123456789'", "2026-03-01 01:30:00.123456789");
        values.put("INTERVAL 2 DAY", "2 days");
        values.put("'\\xFF'::BLOB", "\\xff");
        values.put(
                "{'INTERVAL,': [0.10], t: TIMESTAMP_NS '2026-03-01'}",
                "{\"INTERVAL,\":[0.10],\"t\":\"2026-03-01 00:00:00\"}");
        values.put("MAP {1: 'x'}", "{\"1\":\"x\"}");
        List<String> sql = List.copyOf(values.keySet());

        append(IntStream.range(0, sql.size())
                .mapToObj(i -> sql.get(i) + " AS v" + i)
                .collect(Collectors.joining(", ", "SELECT ", "")));

        assertThat(lake.rows("SELECT COLUMNS('^v') FROM bronze.t")).containsExactly(String.join("|", values.values()));
    }

    @Test
    void rowsKeepTheirOrderAndOneOfNullsIsARow() {
        assertThat(append("SELECT nullif(range + 1, 7) AS a FROM range(300000)").rows())
                .isEqualTo(300_000);
        assertThat(append("SELECT 1 AS a WHERE false").columns()).containsExactly("a");

        assertThat(lake.rows("SELECT _row FROM bronze.t WHERE a IS DISTINCT FROM _row::VARCHAR"))
                .containsExactly("7");
    }

    @Test
    void anInstantKeepsItsNanoseconds() throws IOException {
        append(withFooter(
                "SELECT TIMESTAMP_NS '2026-03-01 01:30:00.123456789' AS a",
                footer -> footer.getSchema()
                        .get(1)
                        .getLogicalType()
                        .getTIMESTAMP()
                        .setIsAdjustedToUTC(true)));

        assertThat(lake.rows("SELECT a FROM bronze.t")).containsExactly("2026-03-01 01:30:00.123456789Z");
    }

    @Test
    void whatCannotBeReadExactlyIsRefused() throws IOException {
        byte[] whole = ParquetFiles.of(folder, "SELECT range::VARCHAR AS a FROM range(1000)");
        byte[] garbled = whole.clone();
        Arrays.fill(garbled, 6, 200, (byte) 0x7f);
        byte[] twins = withFooter(
                "SELECT 1 AS Price, 2 AS b", footer -> footer.getSchema().get(2).setName("price"));
        byte[] wide = withFooter(
                "SELECT 1::DECIMAL(38,2) AS a",
                footer -> footer.getSchema().get(1).setPrecision(50));

        assertThatThrownBy(() -> append(Arrays.copyOf(whole, whole.length - 9))).hasMessageContaining("cut off");
        assertThatThrownBy(() -> append(garbled)).hasMessageContaining("damaged");
        assertThatThrownBy(() -> append(twins)).hasMessageContaining("\"Price\" and \"price\"");
        assertThatThrownBy(() -> append(wide)).hasMessageContaining("decimals of 50 digits");
        assertThatThrownBy(() -> append("SELECT repeat('x', 1000) AS a FROM range(100000)"))
                .hasMessageContaining("500 times");
    }

    @Test
    void aSoundFileThatCannotBeReadIsNotCalledDamaged() throws IOException {
        byte[] lz4 = withFooter("SELECT 'x' AS a", footer -> chunk(footer).setCodec(CompressionCodec.LZ4));
        assertThatThrownBy(() -> append(lz4)).hasMessageContainingAll("Hadoop's LZ4", "Write it with Snappy");
    }

    private static ColumnMetaData chunk(FileMetaData footer) {
        return footer.getRow_groups().get(0).getColumns().get(0).getMeta_data();
    }

    @Test
    void integersThatAreSplitByByteAreNotCalledDamaged() throws IOException {
        byte[] split =
                withFooter("SELECT (range * 1.1)::DOUBLE AS a FROM range(5000)", "PARQUET_VERSION v2", footer -> {
                    footer.getSchema().get(1).setType(Type.INT64);
                    chunk(footer).setType(Type.INT64).unsetStatistics();
                });
        assertThatThrownBy(() -> append(split))
                .hasMessageContainingAll("column a in BYTE_STREAM_SPLIT", "another encoding");
    }
}
