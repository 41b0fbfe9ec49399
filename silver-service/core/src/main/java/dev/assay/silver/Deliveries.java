package dev.assay.silver;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Substitution;
import dev.assay.api.batches.Verdict;
import dev.assay.silver.Delivery.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes all the batches of a delivery into silver, or out of it, in one release. */
public record Deliveries(SilverTables silver, Order order) {
    public record Result(List<Verdict> verdicts, List<Rebuilt> rebuilt) {}

    /** @param isNew whether it was given just now */
    private record Judged(Member member, LiveMajor major, Verdict verdict, boolean isNew) {
        boolean enters() {
            return isNew && verdict.accepted();
        }
    }

    /** @param retry whether a blocked delivery is judged again even though none of its batches is new */
    public Result promote(Delivery delivery, boolean retry) {
        // Beforehand, so that a blocked delivery takes no change of contract back with it.
        delivery.majors().forEach(major -> silver.conformIfBehind(major, order));
        Result staged =
                silver.together(delivery.majors(), order, release -> in(release).stage(release, delivery, retry));
        // A parent outside the delivery may have come meanwhile, and did not see these orphans.
        List<Rebuilt> rebuilt = new ArrayList<>(staged.rebuilt());
        if (staged.verdicts().stream().anyMatch(Verdict::accepted)) {
            admitOrphans(silver, delivery.members()).stream()
                    .filter(table -> !table.blocked() || !staged.rebuilt().contains(table))
                    .forEach(rebuilt::add);
        }
        delivery.majors().forEach(major -> silver.compactIfDue(major, order));
        return new Result(staged.verdicts(), rebuilt);
    }

    /**
     * Takes out the whole delivery that the batch is part of, or nothing if a rule stops that for one table. If the
     * delivery is in silver without the batch, as after a replacement that was blocked, only the batch is given up.
     */
    public Result revert(Delivery delivery, String dataset, long batchId) {
        return silver.together(
                delivery.majors(), order, release -> in(release).revert(release, delivery, dataset, batchId));
    }

    private Deliveries in(SilverRelease release) {
        return new Deliveries(silver, release.order());
    }

    private Result revert(SilverRelease release, Delivery delivery, String dataset, long batchId) {
        SilverTables tables = release.tables();
        List<LiveMajor> own = delivery.majors().stream()
                .filter(major -> major.dataset().name().equals(dataset))
                .toList();
        if (verdicts(tables, own, List.of(batchId)).noneMatch(Verdict::accepted)
                && delivery.members().stream()
                        .anyMatch(member -> verdicts(tables, member).anyMatch(Verdict::accepted))) {
            own.forEach(major -> tables.revert(major, batchId, order));
            return new Result(verdicts(tables, own, List.of(batchId)).toList(), List.of());
        }
        return withdraw(release, delivery.members());
    }

    private Result stage(SilverRelease release, Delivery delivery, boolean retry) {
        SilverTables tables = release.tables();
        List<Member> missing = delivery.members().stream()
                .filter(member -> verdicts(tables, member).noneMatch(Deliveries::hasEntered))
                .toList();
        boolean again = retry || delivery.members().stream().anyMatch(member -> lacksVerdict(tables, member));
        // All are judged even after one is blocked, so that one retry can accept every failed check.
        List<Judged> judged = delivery.members().stream()
                .flatMap(member -> member.majors().stream().map(major -> judge(tables, member, major, again)))
                .toList();
        List<Verdict> offenders = judged.stream()
                .filter(each -> !order.isRehearsal()
                        && missing.contains(each.member())
                        && !each.verdict().accepted())
                .map(Judged::verdict)
                .toList();
        List<Verdict> verdicts = judged.stream()
                .map(each -> offenders.isEmpty() || !each.enters()
                        ? each.verdict()
                        : holdBack(release, each, because(delivery, offenders)))
                .toList();
        delivery.members().forEach(member -> voidSuperseded(tables, member));
        List<Member> entered = judged.stream()
                .filter(each -> offenders.isEmpty() && each.enters())
                .map(Judged::member)
                .distinct()
                .toList();
        List<Rebuilt> rebuilt = new ArrayList<>(rebuildDescendants(
                tables, entered.stream().filter(Deliveries::isReplacement).toList()));
        rebuilt.addAll(admitOrphans(tables, entered));
        return new Result(verdicts, rebuilt);
    }

    private Judged judge(SilverTables tables, Member member, LiveMajor major, boolean again) {
        Optional<Verdict> earlier = tables.verdictOn(major, member.batch().batchId());
        Verdict verdict =
                again ? tables.retry(major, member.batch(), order) : tables.promote(major, member.batch(), order);
        return new Judged(
                member, major, verdict, earlier.filter(Verdict::accepted).isEmpty());
    }

    private Verdict holdBack(SilverRelease release, Judged judged, String because) {
        Verdict held = judged.verdict()
                .heldBackSince(order.runId(), judged.member().batch().rows(), because);
        release.discard(judged.major());
        release.tables().holdBack(judged.major(), held, order);
        return held;
    }

    /** No retry comes back to them, so their rejects would stay in the quarantine for ever. */
    private void voidSuperseded(SilverTables tables, Member member) {
        for (LiveMajor major : member.majors()) {
            verdicts(tables, List.of(major), member.superseded())
                    .filter(Verdict::blocked)
                    .toList()
                    .forEach(old -> tables.revert(major, old.batchId(), order));
        }
    }

    private Result withdraw(SilverRelease release, List<Member> members) {
        SilverTables tables = release.tables();
        List<Rebuilt> rebuilt = new ArrayList<>();
        for (Member member : members) {
            for (LiveMajor major : member.majors()) {
                member.batchIds().forEach(id -> tables.revert(major, id, order).ifPresent(rebuilt::add));
            }
        }
        if (rebuilt.stream().anyMatch(Rebuilt::blocked)) {
            release.discardAll();
            return new Result(
                    List.of(), rebuilt.stream().filter(Rebuilt::blocked).toList());
        }
        List<Member> left = members.stream()
                .filter(member ->
                        rebuilt.stream().anyMatch(table -> table.table().stem().equals(member.dataset())))
                .toList();
        rebuilt.addAll(rebuildDescendants(tables, left));
        return new Result(
                members.stream().flatMap(member -> verdicts(tables, member)).toList(), rebuilt);
    }

    private List<Rebuilt> rebuildDescendants(SilverTables tables, List<Member> parents) {
        List<Rebuilt> rebuilt = new ArrayList<>();
        eldest(parents).forEach(dataset -> rebuilt.addAll(tables.rebuildDescendants(dataset, order)));
        return rebuilt;
    }

    private List<Rebuilt> admitOrphans(SilverTables tables, List<Member> parents) {
        List<Rebuilt> admitted = new ArrayList<>();
        eldest(parents).forEach(dataset -> admitted.addAll(tables.admitOrphans(dataset, order)));
        return admitted;
    }

    /** The datasets whose descendants include the others' own. */
    private List<String> eldest(List<Member> members) {
        Set<String> covered = new HashSet<>();
        List<String> eldest = new ArrayList<>();
        for (Member member : members) {
            List<String> descendants = silver.relatives().descendantsOf(member.dataset());
            if (!covered.contains(member.dataset())
                    || descendants.contains(member.dataset())
                    || !covered.containsAll(descendants)) {
                eldest.add(member.dataset());
                covered.addAll(descendants);
            }
        }
        return eldest;
    }

    /** It quotes nothing of the offenders' data, since their owners may be others. */
    private static String because(Delivery delivery, List<Verdict> offenders) {
        String named = offenders.stream()
                .map(verdict -> verdict.table() + " (batch " + verdict.batchId() + ")")
                .collect(Collectors.joining(", "));
        return offenders.stream().allMatch(Verdict::blocked)
                ? "delivery " + delivery.id() + " is accepted whole or not at all, and it is blocked in " + named
                : "delivery " + delivery.id() + " has been taken out of " + named
                        + ", and no retry brings it back. Send all of it with `assay deliver --again`";
    }

    /** Retention ends an accepted batch without taking its delivery back. */
    private static boolean hasEntered(Verdict verdict) {
        return verdict.accepted() || (verdict.status() == Verdict.Status.EXPIRED && verdict.blockedBecause() == null);
    }

    private static boolean isReplacement(Member member) {
        Substitution what = member.batch().substitution();
        return what != null && what.kind() == Substitution.Kind.REPLACEMENT;
    }

    private static boolean lacksVerdict(SilverTables tables, Member member) {
        return member.majors().stream()
                .anyMatch(major ->
                        tables.verdictOn(major, member.batch().batchId()).isEmpty());
    }

    private static Stream<Verdict> verdicts(SilverTables tables, Member member) {
        return verdicts(tables, member.majors(), member.batchIds());
    }

    private static Stream<Verdict> verdicts(SilverTables tables, List<LiveMajor> majors, List<Long> batchIds) {
        return majors.stream().flatMap(major -> batchIds.stream().flatMap(id -> tables.verdictOn(major, id).stream()));
    }
}
