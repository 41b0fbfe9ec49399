package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.sources.Place;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Certificates;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.bronze.TestBronze;
import dev.assay.ingest.sources.kafka.KafkaReader;
import dev.assay.ingest.sources.kafka.ReadOffsets;
import dev.assay.sources.Interval;
import dev.assay.sources.Secrets;
import dev.assay.stack.TestCertificate;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaTlsIT {
    private static final Interval ALWAYS = new Interval(Optional.empty(), Optional.empty());

    @TempDir
    Path folder;

    @Test
    void aTopicIsReadOnlyFromABrokerWithTheRightCertificate() throws Exception {
        Certificates.trustInThisProcess(TestCertificate.ca());
        try (Broker broker = new Broker(
                        folder,
                        TestCertificate.GOOD,
                        TestCertificate.UNKNOWN_ISSUER,
                        TestCertificate.WRONG_NAME,
                        TestCertificate.EXPIRED);
                KafkaProducer<String, String> producer = broker.producer("")) {
            broker.admin
                    .createTopics(List.of(new NewTopic("clicks", 1, (short) 1)))
                    .all()
                    .get();
            producer.send(new ProducerRecord<>("clicks", "{\"id\": 4711}")).get();

            assertThat(pull(broker.secure.get(TestCertificate.GOOD))).contains("4711");
            for (TestCertificate wrong : TestCertificate.wrong()) {
                assertThatThrownBy(() -> pull(broker.secure.get(wrong)))
                        .hasMessageContaining(wrong.cause)
                        .isInstanceOfSatisfying(
                                AssayException.class,
                                refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.SOURCE_FAILED));
            }
        }
    }

    private String pull(String address) throws IOException {
        Place.Kafka place =
                new Place.Kafka(address, "clicks", true, "PLAIN", "assay", Sourced.PASSWORD, 10, null, false);
        Dataset dataset = new TestBronze(folder.resolve("lake"))
                .contract("1.0.0", List.of(), "name: id, logicalType: integer")
                .dataset();
        ByteArrayOutputStream landed = new ByteArrayOutputStream();
        new KafkaReader(place, ReadOffsets.NONE, new Secrets(Map.of()), new Cancellation())
                .read(ALWAYS, dataset, landed);
        return landed.toString(StandardCharsets.UTF_8);
    }
}
