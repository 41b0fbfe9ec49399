package dev.assay.silver;

import dev.assay.api.batches.BronzeBatch;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Batches of several datasets that are accepted together or not at all.
 *
 * @param members parents before their children, and otherwise by name
 */
public record Delivery(String id, List<Member> members) {
    /**
     * One dataset's part.
     *
     * @param superseded the batches that had its place before it was replaced, or read again
     */
    public record Member(BronzeBatch batch, List<Long> superseded, List<LiveMajor> majors) {
        List<Long> batchIds() {
            return Stream.concat(superseded.stream(), Stream.of(batch.batchId()))
                    .toList();
        }

        String dataset() {
            return batch.dataset();
        }
    }

    public Delivery {
        Map<String, Member> byName = new TreeMap<>();
        members.forEach(member -> byName.put(member.dataset(), member));
        List<Member> ordered = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        byName.keySet().forEach(dataset -> visit(dataset, byName, seen, ordered));
        members = List.copyOf(ordered);
    }

    public List<LiveMajor> majors() {
        return members.stream().flatMap(member -> member.majors().stream()).toList();
    }

    private static void visit(String dataset, Map<String, Member> byName, Set<String> seen, List<Member> ordered) {
        Member member = byName.get(dataset);
        if (member != null && seen.add(dataset)) {
            member.majors().stream()
                    .flatMap(major -> major.dataset().enforcedKeys().stream())
                    .forEach(key -> visit(key.parent(), byName, seen, ordered));
            ordered.add(member);
        }
    }
}
