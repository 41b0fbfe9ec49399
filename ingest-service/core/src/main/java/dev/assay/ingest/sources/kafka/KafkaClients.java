package dev.assay.ingest.sources.kafka;

import dev.assay.api.sources.Place;
import dev.assay.sources.Secrets;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Clients that join no group, commit nothing, make no topic and report no metrics. */
record KafkaClients(Place.Kafka place, Secrets secrets) {
    static final Duration PATIENCE = Duration.ofSeconds(15);

    Admin admin() {
        return Admin.create(common());
    }

    KafkaConsumer<byte[], byte[]> consumer() {
        Properties settings = common();
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "10000");
        // A fetch that waits at the end of one partition holds up the first of the next.
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "20");
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    private Properties common() {
        Properties settings = new Properties();
        settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, secrets.fill(place.servers()));
        settings.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, "false");
        settings.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
        settings.put(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, Long.toString(PATIENCE.toMillis()));
        settings.put(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, Long.toString(PATIENCE.toMillis()));
        settings.put(
                CommonClientConfigs.SECURITY_PROTOCOL_CONFIG,
                (place.sasl() == null ? "" : "SASL_") + (place.tls() ? "SSL" : "PLAINTEXT"));
        if (place.sasl() != null) {
            Class<?> module = place.sasl().equals("PLAIN") ? PlainLoginModule.class : ScramLoginModule.class;
            settings.put(SaslConfigs.SASL_MECHANISM, place.sasl());
            settings.put(
                    SaslConfigs.SASL_JAAS_CONFIG,
                    "%s required username=%s password=%s;"
                            .formatted(module.getName(), quoted(place.user()), quoted(place.password())));
        }
        return settings;
    }

    private String quoted(@Nullable String template) {
        String value = secrets.fill(Objects.requireNonNull(template));
        return '"'
                + secrets.hide(value.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r"))
                + '"';
    }
}
