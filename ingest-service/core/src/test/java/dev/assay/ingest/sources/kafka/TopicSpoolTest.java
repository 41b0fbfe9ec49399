package dev.assay.ingest.sources.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.sources.Place;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.bronze.TestBronze;
import dev.assay.ingest.decoding.Recorded;
import dev.assay.ingest.decoding.Recorded.Prepared;
import dev.assay.ingest.decoding.Recorded.Sent;
import dev.assay.ingest.decoding.TestRegistry;
import dev.assay.ingest.decoding.Value;
import dev.assay.ingest.decoding.kafka.TopicFile;
import dev.assay.ingest.decoding.protobuf.ProtoFiles;
import dev.assay.ingest.decoding.protobuf.ProtobufValues;
import dev.assay.sealing.Mentions;
import dev.assay.sources.Secrets;
import dev.assay.stack.TestCertificate;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From a topic's records to the landed file, and from that alone to rows. */
class TopicSpoolTest {
    private static final String ID = "name: id, logicalType: integer";

    @TempDir
    Path folder;

    private TestRegistry registry;
    private TestBronze lake;
    private Place.Kafka.Registry settings;
    private boolean rejects;

    @BeforeEach
    void start() throws IOException {
        registry = new TestRegistry();
        settings = new Place.Kafka.Registry("${URL}", null, null, null);
        lake = new TestBronze(folder).lenient(ID);
    }

    @AfterEach
    void stop() {
        registry.close();
    }

    private Path pull(List<Sent> records) throws IOException {
        Place.Kafka place = new Place.Kafka("", "orders", false, null, null, null, 100, settings, rejects);
        Secrets secrets = new Secrets(Map.of("URL", registry.url(), "PASSWORD", "hunter2"));
        Path file = Files.createTempFile(folder, "landed", "");
        try (OutputStream out = Files.newOutputStream(file)) {
            TopicSpool spool = new TopicSpool(place, lake.dataset(), secrets, out);
            for (Sent sent : records) {
                spool.write(spool.open(new ConsumerRecord<>(
                        "orders",
                        3,
                        spool.records(),
                        1500,
                        TimestampType.CREATE_TIME,
                        0,
                        0,
                        sent.key(),
                        sent.value(),
                        new RecordHeaders(sent.headers()),
                        Optional.empty())));
            }
            spool.finish();
        }
        return file;
    }

    private List<String> values(List<Sent> records) throws IOException {
        List<String> values = new ArrayList<>();
        new TopicFile(pull(records), lake.dataset())
                .forEach(record -> values.add(record.value().json()));
        return values;
    }

    private List<String> bronze(byte[] landed, String columns) {
        lake.append(lake.landed(List.of(landed)));
        return lake.rows("SELECT " + columns + " FROM bronze.t ORDER BY _row");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void protobufIsExactFromTextAndFromDescriptors(boolean descriptors) throws IOException {
        registry.givesDescriptors = descriptors;
        assertThat(values(Recorded.records("protobuf"))).containsExactly("""
                {"id":1,"big":18446744073709551615,"small":4294967295,"count":-3,"discount":0,"status":"PAID","card":null,\
                "voucher":0,"labels":{"7":"seven"},"weights":[0.1],"address":{"city":"Köln"},"at":"1969-12-31T23:59:59.999999Z",\
                "took":90.5,"note":"","extra":{"a":[1.5,null]},"day":"2026-08-20","blob":"\\\\x00ff"}""", """
                {"id":2,"big":0,"small":0,"count":0,"discount":null,"status":9,"card":null,"voucher":null,"labels":{},\
                "weights":[],"address":null,"at":null,"took":null,"note":null,"extra":null,"day":null,"blob":"\\\\x"}""", "{\"id\":\"3\"}");
    }

    @Test
    void protobufAsARegistryPrintsItIsRead() {
        var file = new ProtoFiles().add("a", """
                import "confluent/meta.proto";
                import "confluent/type/decimal.proto";
                message A {
                  repeated .A.TagsEntry tags = 1;
                  optional confluent.type.Decimal price = 2 [(confluent.field_meta) = {doc: "x"}];
                  optional string name = 3 [default = "none"];
                  message TagsEntry { option map_entry = true; optional string key = 1; optional int32 value = 2; }
                }""");
        Function<String, Value> read = hex -> ProtobufValues.read(
                file, List.of(0L), ByteBuffer.wrap(HexFormat.of().parseHex(hex)));
        assertThat(read.apply("0a030a0161" + "12050a017b1802").json())
                .isEqualTo("{\"tags\":{\"a\":0},\"price\":1.23,\"name\":null}");
        assertThatThrownBy(() -> read.apply("1a01ff")).hasMessageContaining("does not fit");
        assertThatThrownBy(() -> read.apply("2001")).hasMessageContaining("does not have in A");
    }

    @Test
    void aFileThatThisReleaseLandedIsWrittenAlikeAndReadWithNoRegistry() throws IOException {
        lake.lenient(
                ID,
                "name: shop, physicalName: _kafka_key_shop",
                "name: trace, physicalName: _kafka_header_trace-id",
                "name: at_offset, physicalName: _kafka_offset",
                "name: sent, physicalName: _kafka_timestamp");
        byte[] saved = Recorded.bytes("landed-1.kafka");
        assertThat(pull(Recorded.records("avro"))).hasBinaryContent(saved);
        registry.close();
        assertThat(
                        bronze(
                                saved,
                                "id, price, address, channel, _kafka_key_shop, _kafka_header_trace_id, _kafka_offset, _kafka_timestamp"))
                .containsExactly(
                        "9007199254740993|-12345678901234567890.1230|{\"city\":\"Köln\"}|NULL|north|t-1|0|1970-01-01T00:00:01.500Z",
                        "2|-12345678901234567890.1230|{\"city\":\"Köln\"}|web|NULL|NULL|1|1970-01-01T00:00:01.500Z");
        assertThatThrownBy(() -> bronze(Arrays.copyOf(saved, saved.length - 1), "id"))
                .hasMessageContaining("cut off");
    }

    @Test
    void aPullOfNothingButBadRecordsFailsUntilAGoodOneComesOrItIsToldToRejectThem() throws IOException {
        List<Sent> framed = Recorded.records("json-schema");
        assertThat(values(framed)).containsExactly("{\"id\":1,\"name\":\"Zoë\"}", "{\"id\":2,\"name\":null}");
        assertThatThrownBy(() -> pull(List.of(Sent.of(new byte[] {0, 0, 0, 9, 9, 2}))))
                .hasMessageContaining("schema 2313, which the registry does not have");
        settings = null;
        assertThatThrownBy(() -> pull(framed))
                .hasMessageContainingAll("offset 0 of partition 3", "`registry: ", "`onUndecodable: reject`");

        Sent tombstone = new Sent(UTF_8.encode("bad"), null, List.of());
        assertThat(pull(List.of(tombstone))).exists();
        Path mixed = pull(List.of(Sent.of("not json"), Sent.of(""), tombstone, Sent.of("{\"id\":\n1}")));
        assertThat(bronze(Files.readAllBytes(mixed), "id, _raw"))
                .containsExactly(
                        "NULL|not json", "NULL|(an empty record)", "NULL|(a tombstone for the key bad)", "1|NULL");
        rejects = true;
        assertThat(bronze(Files.readAllBytes(pull(framed)), "_raw_reason"))
                .filteredOn(reason -> reason.contains("`registry`"))
                .hasSize(2);
    }

    @Test
    void aRecordThatIsTooLongAsTextCostsOnlyItself() throws IOException {
        // A control character is one byte in Protobuf and six in JSON.
        ByteBuffer large = ByteBuffer.allocate(11 + (3 << 20))
                .put(Recorded.records("protobuf").get(2).value(), 0, 6)
                .put(HexFormat.of().parseHex("0a8080c001"));
        Path landed = pull(List.of(Sent.of(large.array()), Sent.of("{\"id\": 1}")));
        assertThat(bronze(Files.readAllBytes(landed), "id, _raw_reason"))
                .containsExactly("NULL|malformed line: as text it is longer than 16 MiB", "1|NULL");
    }

    @ParameterizedTest
    @CsvSource({
        "503, SOURCE_UNREACHABLE",
        "429, SOURCE_UNREACHABLE",
        "404, SOURCE_FAILED",
        "200, SOURCE_FAILED",
        "0, SOURCE_UNREACHABLE"
    })
    void aRegistryThatIsDownOrNoneRejectsNothing(int status, ErrorCode code) {
        rejects = true;
        registry.failsWith = status;
        if (status == 0) {
            registry.close();
        }
        assertThatThrownBy(() ->
                        pull(List.of(Sent.of("{}"), Recorded.records("avro").get(0))))
                .isInstanceOfSatisfying(
                        AssayException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContaining("${URL}")
                .hasMessageNotContaining("127.0.0.1");
    }

    @Test
    void aRegistryMayWantALoginAndHaveAPrivateAuthority() throws Exception {
        String pem = Files.readString(TestCertificate.ca());
        registry.close();
        registry = TestRegistry.withTls(TestCertificate.GOOD.context());
        registry.login = "assay:hunter2";
        List<Sent> records = Recorded.records("json-schema");

        assertThatThrownBy(() -> pull(records)).hasMessageContaining("set `registryCa`");
        settings = new Place.Kafka.Registry("${URL}", "nobody", "${PASSWORD}", pem);
        assertThatThrownBy(() -> pull(records))
                .hasMessageContaining("`registryPassword`")
                .hasMessageNotContaining("hunter2");
        settings = new Place.Kafka.Registry(
                "${URL}",
                "assay",
                "${PASSWORD}",
                Files.writeString(folder.resolve("ca.pem"), pem).toString());
        assertThat(values(records)).hasSize(2);
    }

    @Test
    void anErasureFindsAPersonInARecordThatCannotBeDecoded() throws IOException {
        lake.lenient(ID, "name: email, logicalType: string, customProperties: [{property: pii, value: true}]");
        String first = "ada.lovelace.1815@example.com";
        String second = "countess.of.lovelace.and.more@example.org";
        // Avro's lengths of these are a colon and an R.
        String avro = "\0\0\0\11\11" + (char) (2 * first.length()) + first + (char) (2 * second.length()) + second;
        List<String> raws = new ArrayList<>();
        new TopicFile(
                        pull(List.of(
                                new Sent(UTF_8.encode("customer-77"), UTF_8.encode(avro), List.of()), Sent.of("{}"))),
                        lake.dataset())
                .forEach(record -> raws.add(record.raw()));
        assertThat(List.of(first, second, "customer-77"))
                .allMatch(value -> new Mentions(List.of(value)).areIn(raws.get(0)));
    }

    @Test
    void anErasureFindsAnIdThatIsOnlyInAHeaderOrABinaryNumber() throws IOException {
        lake.lenient(ID, "name: email, logicalType: string, customProperties: [{property: pii, value: true}]");
        // 81234567 as Avro writes it, after a byte that looks like its beginning, and 7654321 as Protobuf does.
        ByteBuffer value = ByteBuffer.wrap(HexFormat.of().parseHex("0000000909" + "c08eaabc4d" + "08b197d303"));
        List<Header> headers = List.of(new RecordHeader("user", "customer-77".getBytes(UTF_8)));
        List<String> raws = new ArrayList<>();
        new TopicFile(pull(List.of(new Sent(null, value, headers), Sent.of("{}"))), lake.dataset())
                .forEach(record -> raws.add(record.raw()));
        assertThat(List.of("81234567", "7654321", "customer-77", "81234568", "654321"))
                .filteredOn(id -> new Mentions(List.of(id)).areIn(raws.get(0)))
                .containsExactly("81234567", "7654321", "customer-77");
    }

    @ParameterizedTest
    @ValueSource(strings = {"debezium-avro", "debezium-schemas", "debezium-bare"})
    void aPullMayBeginAnywhereInAKeysUpdate(String recording) throws IOException {
        lake.contract("2.0.0", List.of("envelope: debezium"), Recorded.ITEMS.toArray(String[]::new));
        Path landed = pull(Recorded.records(recording).subList(16, 18));
        assertThat(Prepared.of(new TopicFile(landed, lake.dataset()), lake.dataset(), folder)
                        .changes())
                .isEqualTo(Recorded.CHANGES.subList(13, 15));
    }

    @Test
    void aChangeThatNeedsASettingStopsThePull() throws IOException {
        lake.contract(
                "2.0.0",
                List.of("envelope: debezium"),
                ID + ", primaryKey: true",
                "name: seen_us, logicalType: timestamp");
        List<Sent> recorded = Recorded.records("debezium-bare");
        List<Sent> records = List.of(recorded.get(1), recorded.get(0));
        assertThatThrownBy(() -> pull(records)).hasMessageContainingAll("offset 1", "`format: epoch_micros`");
        rejects = true;
        assertThat(Prepared.of(new TopicFile(pull(records), lake.dataset()), lake.dataset(), folder)
                        .changes())
                .satisfiesExactly(
                        good -> assertThat(good).isEqualTo("read 2"),
                        bad -> assertThat(bad).startsWith("rejected"));
    }
}
