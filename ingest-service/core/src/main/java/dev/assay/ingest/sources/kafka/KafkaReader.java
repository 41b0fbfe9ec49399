package dev.assay.ingest.sources.kafka;

import dev.assay.api.batches.Feed.Offsets;
import dev.assay.api.sources.Place;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TlsFault;
import dev.assay.ingest.decoding.kafka.TopicFile;
import dev.assay.sources.Interval;
import dev.assay.sources.Secrets;
import java.io.IOException;
import java.io.OutputStream;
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
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Reads one micro-batch of a topic's committed records, up to the end that it had when the reading began. */
public final class KafkaReader {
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
    public record Extract(ReadOffsets next, List<Offsets> offsets, long records, boolean more, List<String> losses) {}

    public KafkaReader(Place.Kafka place, ReadOffsets read, Secrets secrets, Cancellation cancellation) {
        this.place = place;
        this.read = read;
        this.secrets = secrets;
        this.cancellation = cancellation;
    }

    /**
     * @param dataset the contract by which bronze will read the records
     * @param landed takes a {@link TopicFile}
     */
    public Extract read(Interval interval, Dataset dataset, OutputStream landed) throws IOException {
        TopicSpool out = new TopicSpool(place, dataset, secrets, landed);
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

    private Extract copy(KafkaConsumer<byte[], byte[]> consumer, List<Offsets> wanted, TopicSpool out)
            throws IOException {
        List<Offsets> gaps = wanted.stream()
                .flatMap(range -> read.gapsIn(range).stream().limit(1))
                .toList();
        List<Offsets> taken = out.hasChanges() && wanted.size() > 1 && !gaps.isEmpty()
                ? copyInOrder(consumer, gaps, out)
                : copyInShares(consumer, gaps, out);
        out.finish();
        for (Offsets copied : taken) {
            read = read.with(copied);
        }
        return new Extract(
                read,
                taken,
                out.records(),
                wanted.stream().anyMatch(range -> !read.gapsIn(range).isEmpty()),
                losses);
    }

    private List<Offsets> copyInOrder(KafkaConsumer<byte[], byte[]> consumer, List<Offsets> gaps, TopicSpool out)
            throws IOException {
        List<PartitionCursor> cursors = PartitionCursor.over(consumer, gaps, cancellation);
        ChangeMerge merge = new ChangeMerge(out, Objects.requireNonNullElse(read.changes(), ChangeOrder.NONE));
        read = new ReadOffsets(read.topicId(), read.ranges(), merge.copy(cursors, place.maxRecords()));
        return cursors.stream()
                .map(PartitionCursor::taken)
                .filter(range -> range.from() < range.until())
                .toList();
    }

    /** Each partition has its share, so that a busy one starves no other. */
    private List<Offsets> copyInShares(KafkaConsumer<byte[], byte[]> consumer, List<Offsets> gaps, TopicSpool out)
            throws IOException {
        List<Offsets> taken = new ArrayList<>();
        for (int i = 0; i < gaps.size() && out.hasRoomUpTo(place.maxRecords()); i++) {
            long most = out.records() + Math.max(1, (place.maxRecords() - out.records()) / (gaps.size() - i));
            PartitionCursor cursor = PartitionCursor.over(consumer, List.of(gaps.get(i)), cancellation)
                    .get(0);
            while (out.hasRoomUpTo(most) && cursor.peek().isPresent()) {
                out.write(out.open(cursor.peek().orElseThrow()));
                cursor.take();
            }
            taken.add(cursor.taken());
        }
        return taken;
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
        Optional<TlsFault> fault = TlsFault.behind(thrown);
        if (fault.isPresent()) {
            return new AssayException(
                    ErrorCode.SOURCE_FAILED,
                    "Kafka at " + place.servers() + " is refused: "
                            + fault.get().advice() + ".");
        }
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
