package dev.assay.silver;

import dev.assay.api.batches.Preview;
import dev.assay.tables.Lake;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries contracts that are not in force on the stored rows, each with its parents as those would be. */
record Proposals(SilverTables silver, Lake lake, Relatives relatives) {
    Preview preview(
            LiveMajor proposed, List<LiveMajor> others, @Nullable Instant since, @Nullable String trial, Order order) {
        Optional<LiveMajor> current = relatives.liveMajorsOf(proposed.dataset().name()).stream()
                .filter(major -> major.silver().equals(proposed.silver()))
                .findFirst();
        Relatives after = after(proposed, others);
        Function<Attempt, Preview> work = attempt -> new Previewing(attempt).run(current, since, trial);
        List<LiveMajor> parents = others.stream()
                .filter(other -> proposed.dataset().enforcedKeys().stream()
                        .anyMatch(key -> key.parent().equals(other.dataset().name())))
                .filter(this::wouldBeRebuilt)
                .toList();
        if (parents.isEmpty() || !wouldBeRebuilt(proposed)) {
            return silver.with(after).attempt(proposed, order, work);
        }
        List<LiveMajor> family =
                Stream.concat(parents.stream(), Stream.of(proposed)).toList();
        return silver.with(after).releasing().rehearse(family, order, release -> {
            parents.forEach(parent ->
                    release.tables().attempt(parent, release.order(), attempt -> new Previewing(attempt).stand()));
            return release.tables().attempt(proposed, order, work);
        });
    }

    private boolean wouldBeRebuilt(LiveMajor proposed) {
        return !relatives.liveMajorsOf(proposed.dataset().name()).isEmpty()
                && lake.find(proposed.silver())
                        .flatMap(table -> table.property(Rebuilding.FINGERPRINT))
                        .filter(stored -> proposed.hasRules(stored, relatives))
                        .isEmpty();
    }

    Preview follow(LiveMajor child, List<LiveMajor> others, String trial, Order order) {
        Lake own = lake.environment(trial);
        Relatives after = after(child, others);
        if (child.dataset().enforcedKeys().stream()
                .flatMap(key -> after.liveMajorsOf(key.parent()).stream())
                .noneMatch(parent -> !parent.silver().equals(child.silver())
                        && own.find(parent.silver()).isPresent())) {
            return Previewing.unmoved(child);
        }
        child.tables().forEach(own::purge);
        // A new major starts from production's older one.
        Lake tried = lake.beneath(
                own, table -> !table.dataset().equals(child.dataset().name()));
        return silver.with(after).in(tried).attempt(child, order, attempt -> new Previewing(attempt).follow(trial));
    }

    private Relatives after(LiveMajor proposed, List<LiveMajor> others) {
        return new ProposedRelatives(
                relatives, Stream.concat(Stream.of(proposed), others.stream()).toList());
    }
}
