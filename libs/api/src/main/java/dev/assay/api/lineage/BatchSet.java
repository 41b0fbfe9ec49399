package dev.assay.api.lineage;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Ids of batches, as runs of neighbours, so that the set stays small however many there are. */
public record BatchSet(@JsonValue List<Range> ranges) {
    public static final BatchSet EMPTY = new BatchSet(List.of());

    public record Range(long first, long last) {}

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public BatchSet {}

    public BatchSet with(long id) {
        List<Range> sorted = new ArrayList<>(without(id).ranges);
        sorted.add(new Range(id, id));
        sorted.sort(Comparator.comparingLong(Range::first));
        List<Range> joined = new ArrayList<>();
        for (Range range : sorted) {
            int end = joined.size() - 1;
            if (end >= 0 && joined.get(end).last + 1 == range.first) {
                joined.set(end, new Range(joined.get(end).first, range.last));
            } else {
                joined.add(range);
            }
        }
        return new BatchSet(List.copyOf(joined));
    }

    public BatchSet without(long id) {
        return new BatchSet(ranges.stream()
                .flatMap(range -> Stream.of(
                        new Range(range.first, Math.min(range.last, id - 1)),
                        new Range(Math.max(range.first, id + 1), range.last)))
                .filter(range -> range.first <= range.last)
                .toList());
    }

    public boolean contains(long id) {
        return ranges.stream().anyMatch(range -> range.first <= id && id <= range.last);
    }

    public List<Long> ids() {
        return ranges.stream()
                .flatMap(
                        range -> LongStream.rangeClosed(range.first, range.last).boxed())
                .toList();
    }

    public BatchSet withAll(Collection<Long> ids) {
        BatchSet all = this;
        for (long id : ids) {
            all = all.with(id);
        }
        return all;
    }

    public boolean containsAll(BatchSet other) {
        return other.ranges.stream()
                .allMatch(part ->
                        ranges.stream().anyMatch(range -> range.first <= part.first && part.last <= range.last));
    }

    /** Such as {@code batches 1-40, 42}. */
    public String wording() {
        if (ranges.isEmpty()) {
            return "no batch";
        }
        boolean one = ranges.size() == 1 && ranges.get(0).first == ranges.get(0).last;
        return ranges.stream()
                .map(range -> range.first == range.last ? Long.toString(range.first) : range.first + "-" + range.last)
                .collect(Collectors.joining(", ", one ? "batch " : "batches ", ""));
    }
}
