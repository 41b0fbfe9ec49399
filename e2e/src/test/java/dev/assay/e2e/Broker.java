package dev.assay.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.stack.TestCertificate;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;

/** Kafka's own broker, on loopback. Assay's listener wants a login; the tests' does not. */
final class Broker implements AutoCloseable {
    final String address = freeAddress();
    final String open = freeAddress();
    final Map<TestCertificate, String> secure = new EnumMap<>(TestCertificate.class);
    final Admin admin;

    private final KafkaRaftServer server;

    /** @param certificates each gets a listener with TLS and a login */
    Broker(Path folder, TestCertificate... certificates) throws IOException {
        String controller = freeAddress();
        Properties settings = new Properties();
        settings.load(new StringReader("""
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%1$s
                controller.listener.names=CONTROLLER
                listeners=CONTROLLER://%1$s,OPEN://%2$s,LOGIN://%3$s
                listener.security.protocol.map=CONTROLLER:PLAINTEXT,OPEN:PLAINTEXT,LOGIN:SASL_PLAINTEXT
                inter.broker.listener.name=OPEN
                listener.name.login.sasl.enabled.mechanisms=PLAIN
                listener.name.login.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_assay="%4$s";
                offsets.topic.replication.factor=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                log.cleaner.dedupe.buffer.size=2097152
                """.formatted(controller, open, address, Sourced.PASSWORD)));
        for (TestCertificate certificate : certificates) {
            addListener(settings, certificate);
        }
        settings.setProperty("log.dirs", folder.resolve("data").toString());
        Path file = folder.resolve("server.properties");
        try (OutputStream out = Files.newOutputStream(file)) {
            settings.store(out, null);
        }
        String[] format = {"format", "--config", file.toString(), "--cluster-id=" + Uuid.randomUuid()};
        assertThat(StorageTool.execute(format, new PrintStream(OutputStream.nullOutputStream(), false, UTF_8)))
                .isZero();
        server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        server.startup();
        admin = Admin.create(client());
    }

    /** @param transactions its transactional id; empty for none */
    KafkaProducer<String, String> producer(String transactions) {
        Properties settings = client();
        if (!transactions.isEmpty()) {
            settings.setProperty("transactional.id", transactions);
        }
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    KafkaProducer<byte[], byte[]> producerOfBytes() {
        return new KafkaProducer<>(client(), new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public void close() {
        admin.close();
        server.shutdown();
        server.awaitShutdown();
    }

    private void addListener(Properties settings, TestCertificate certificate) throws IOException {
        secure.put(certificate, freeAddress());
        settings.merge("listeners", certificate + "://" + secure.get(certificate), (all, own) -> all + "," + own);
        settings.merge("listener.security.protocol.map", certificate + ":SASL_SSL", (all, own) -> all + "," + own);
        String prefix = "listener.name." + certificate.name().toLowerCase(Locale.ROOT) + ".";
        for (String login : List.of("sasl.enabled.mechanisms", "plain.sasl.jaas.config")) {
            settings.setProperty(prefix + login, settings.getProperty("listener.name.login." + login));
        }
        settings.setProperty(prefix + "ssl.keystore.type", "PEM");
        settings.setProperty(prefix + "ssl.keystore.certificate.chain", Files.readString(certificate.certificate()));
        settings.setProperty(prefix + "ssl.keystore.key", Files.readString(certificate.key()));
    }

    private Properties client() {
        Properties settings = new Properties();
        settings.putAll(Map.of("bootstrap.servers", open, "enable.metrics.push", "false", "compression.type", "zstd"));
        return settings;
    }

    private static String freeAddress() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "127.0.0.1:" + socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
