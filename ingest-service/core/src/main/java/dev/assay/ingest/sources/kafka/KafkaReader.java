package dev.assay.ingest.sources.kafka;

import dev.assay.api.batches.Feed.Offsets;
import dev.assay.api.sources.Place;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.sources.JsonLines;
import dev.assay.sources.Interval;
import dev.assay.sources.Secrets;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Reads one micro-batch of a topic's committed records, up to the end that it had when the reading began. */
public final class KafkaReader {
    private static final Duration POLL = Duration.ofMillis(200);

    private final Place.Kafka place;
    private final Secrets secrets;
    private final Cancellation cancellation;
    private final List<String> losses = new ArrayList<>();
    private ReadOffsets read;

    /**
     * @param offsets those of this batch
     * @param more whether {@code maxRecords} left records unread
     * @param losses what the topic lost before it could be read
     */
    public record Extract(ReadOffsets next, List<Offsets> offsets, boolean more, List<String> losses) {}

    public KafkaReader(Place.Kafka place, ReadOffsets read, Secrets secrets, Cancellation cancellation) {
        this.place = place;
        this.read = read;
        this.secrets = secrets;
        this.cancellation = cancellation;
    }

    public Extract read(Interval interval, JsonLines out) throws IOException {
        KafkaClients clients = new KafkaClients(place, secrets);
        try (Admin admin = clients.admin();
                KafkaConsumer<byte[], byte[]> consumer = clients.consumer()) {
            TopicDescription topic = admin.describeTopics(List.of(place.topic()))
                    .allTopicNames()
                    .get()
                    .values()
                    .iterator()
                    .next();
            recognise(topic.topicId().toString());
            List<TopicPartition> partitions = topic.partitions().stream()
                    .map(partition -> new TopicPartition(place.topic(), partition.partition()))
                    .toList();
            return copy(consumer, wanted(consumer, partitions, interval), out);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssayException(ErrorCode.INTERRUPTED, "The reading of " + place.topic() + " was interrupted.", e);
        } catch (ExecutionException | KafkaException e) {
            throw failure(e);
        }
    }

    private void recognise(String topicId) {
        if (!read.topicId().equals(topicId)) {
            if (!read.ranges().isEmpty()) {
                losses.add(
                        "The topic " + place.topic()
                                + " is not the one that was read before, so it is read from its beginning. What the old one had left is lost.");
            }
            read = new ReadOffsets(topicId, List.of());
        }
    }

    private List<Offsets> wanted(
            KafkaConsumer<byte[], byte[]> consumer, List<TopicPartition> partitions, Interval interval) {
        Map<TopicPartition, Long> beginnings = consumer.beginningOffsets(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        Map<TopicPartition, Long> from =
                interval.from().map(time -> offsetsAt(consumer, time, ends)).orElse(beginnings);
        Map<TopicPartition, Long> until =
                interval.to().map(time -> offsetsAt(consumer, time, ends)).orElse(ends);
        List<Offsets> wanted = new ArrayList<>();
        for (TopicPartition partition : partitions) {
            noteLosses(offsets(partition, beginnings, ends));
            Offsets range = offsets(partition, from, until);
            read = read.with(ReadOffsets.part(range, range.from(), range.from()));
            wanted.add(range);
        }
        return wanted;
    }

    private void noteLosses(Offsets held) {
        long furthest = read.furthest(held.partition()).orElse(held.from());
        String partition = "Partition " + held.partition() + " of " + held.topic();
        if (furthest < held.from()) {
            losses.add(partition + " dropped offsets " + furthest + " to " + (held.from() - 1)
                    + " before they were read. Run the source more often, or keep records longer.");
            read = read.with(ReadOffsets.part(held, furthest, held.from()));
        } else if (furthest > held.until()) {
            losses.add(partition + " was cut back from offset " + furthest + " to " + held.until()
                    + ", and is read on from there. Records that it took since may be missing.");
            read = read.cutAt(held.partition(), held.until());
        }
    }

    /** Each partition has its share, so that a busy one starves no other. */
    private Extract copy(KafkaConsumer<byte[], byte[]> consumer, List<Offsets> wanted, JsonLines out)
            throws IOException {
        List<Offsets> gaps = wanted.stream()
                .flatMap(range -> read.gapsIn(range).stream().limit(1))
                .toList();
        List<Offsets> taken = new ArrayList<>();
        for (int i = 0; i < gaps.size() && out.records() < place.maxRecords(); i++) {
            long share = Math.max(1, (place.maxRecords() - out.records()) / (gaps.size() - i));
            Offsets copied = copyPartition(consumer, gaps.get(i), out.records() + share, out);
            read = read.with(copied);
            taken.add(copied);
        }
        return new Extract(
                read,
                taken,
                wanted.stream().anyMatch(range -> !read.gapsIn(range).isEmpty()),
                losses);
    }

    private Offsets copyPartition(KafkaConsumer<byte[], byte[]> consumer, Offsets gap, long mostRecords, JsonLines out)
            throws IOException {
        TopicPartition partition = new TopicPartition(gap.topic(), gap.partition());
        consumer.assign(List.of(partition));
        consumer.seek(partition, gap.from());
        long movedAt = System.nanoTime();
        // By position and not by the records, since transaction markers and compacted records have offsets too.
        for (long position = gap.from(); position < gap.until(); ) {
            cancellation.throwIfCancelled();
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                if (record.offset() >= gap.until()) {
                    return gap;
                }
                write(record, out);
                if (out.records() >= mostRecords) {
                    return ReadOffsets.part(gap, gap.from(), record.offset() + 1);
                }
            }
            long reached = consumer.position(partition);
            if (reached > position) {
                position = reached;
                movedAt = System.nanoTime();
            } else if (System.nanoTime() - movedAt > KafkaClients.PATIENCE.toNanos()) {
                throw new TimeoutException("Partition " + gap.partition() + " stopped sending");
            }
        }
        return gap;
    }

    private static void write(ConsumerRecord<byte[], byte[]> record, JsonLines out) throws IOException {
        if (record.value() == null) {
            out.writeStandIn("a tombstone"
                    + (record.key() == null ? "" : " for the key " + new String(record.key(), StandardCharsets.UTF_8)));
        } else if (record.value().length > JsonLines.LONGEST_RECORD) {
            out.writeStandIn(
                    "a record over 16 MiB, at offset " + record.offset() + " of partition " + record.partition());
        } else {
            out.write(record.value());
        }
    }

    /** The first offset of each partition whose record is not older; its end if there is none. */
    private static Map<TopicPartition, Long> offsetsAt(
            KafkaConsumer<byte[], byte[]> consumer, Instant time, Map<TopicPartition, Long> ends) {
        Map<TopicPartition, OffsetAndTimestamp> found = consumer.offsetsForTimes(ends.keySet().stream()
                .collect(Collectors.toMap(partition -> partition, partition -> Math.max(0, time.toEpochMilli()))));
        Map<TopicPartition, Long> offsets = new HashMap<>(ends);
        offsets.replaceAll((partition, end) -> Optional.ofNullable(found.get(partition))
                .map(first -> Math.min(first.offset(), end))
                .orElse(end));
        return offsets;
    }

    private static Offsets offsets(
            TopicPartition partition, Map<TopicPartition, Long> from, Map<TopicPartition, Long> until) {
        return new Offsets(
                partition.topic(),
                partition.partition(),
                Objects.requireNonNull(from.get(partition)),
                Objects.requireNonNull(until.get(partition)));
    }

    private AssayException failure(Exception thrown) {
        Throwable cause = thrown;
        while (cause.getCause() != null
                && (cause instanceof ExecutionException || cause.getClass() == KafkaException.class)) {
            cause = cause.getCause();
        }
        if (cause instanceof UnknownTopicOrPartitionException) {
            return new AssayException(
                    ErrorCode.SOURCE_FAILED,
                    "Kafka at " + place.servers() + " has no topic " + place.topic() + ". Check its name, or make it.");
        }
        String said = secrets.scrub(cause.getMessage());
        return cause instanceof RetriableException || cause instanceof OffsetOutOfRangeException
                ? new AssayException(
                        ErrorCode.SOURCE_UNREACHABLE,
                        "Kafka at " + place.servers() + " is out of reach, or expects another tls or sasl: " + said
                                + ".")
                : new AssayException(
                        ErrorCode.SOURCE_FAILED,
                        "Kafka at " + place.servers() + " cannot be read: " + said
                                + ". Check the source's settings and its user's rights.");
    }
}
