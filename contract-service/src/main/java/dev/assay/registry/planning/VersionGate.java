package dev.assay.registry.planning;

import dev.assay.api.registry.ContractVersion.State;
import dev.assay.api.registry.Plan.Action;
import dev.assay.contracts.diff.Bump;
import dev.assay.contracts.diff.ContractDiff;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.RenamedDatasets;
import dev.assay.contracts.model.Version;
import dev.assay.registry.state.StoredContract;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Whether a version may join those that its contract has.
 *
 * @param diff from the version that binds its author: the newest final one of its major, else the newest before it
 */
record VersionGate(
        Action action, Optional<StoredContract> base, Optional<ContractDiff> diff, Optional<String> refusal) {

    /** @param versions oldest first */
    static VersionGate judge(Contract next, List<StoredContract> versions) {
        Version version = next.version();
        Optional<StoredContract> same = last(versions, other -> other.version().equals(version));
        if (same.filter(stored -> RenamedDatasets.sameVersion(stored.contract(), next))
                .isPresent()) {
            return new VersionGate(Action.UNCHANGED, Optional.empty(), Optional.empty(), Optional.empty());
        }
        Optional<StoredContract> base = last(
                        versions, other -> other.isFinal() && other.version().major() <= version.major())
                .or(() -> same);
        Optional<ContractDiff> diff = base.map(stored -> ContractDiff.between(stored.contract(), next));
        Optional<String> refusal = order(next, versions, diff)
                .or(() -> diff.filter(found -> base.orElseThrow().isFinal() && !found.allowed())
                        .map(found -> tooSmall(next, base.orElseThrow(), found)));
        boolean knownMajor = versions.stream().anyMatch(other -> other.version().major() == version.major());
        Action action = versions.isEmpty() ? Action.CREATE : knownMajor ? Action.UPDATE : Action.NEW_MAJOR;
        return new VersionGate(refusal.isPresent() ? Action.REFUSE : action, base, diff, refusal);
    }

    private static Optional<String> order(Contract next, List<StoredContract> versions, Optional<ContractDiff> diff) {
        Version version = next.version();
        List<StoredContract> ofMajor = versions.stream()
                .filter(other -> other.version().major() == version.major())
                .toList();
        if (ofMajor.stream().anyMatch(other -> other.is(State.ARCHIVED))) {
            return Optional.of(
                    "Major " + version.major() + " of " + next.id() + " is retired. Change its newest major instead.");
        }
        if (ofMajor.stream()
                .anyMatch(other -> other.isFinal() && other.version().equals(version))) {
            ContractDiff changes = diff.orElseThrow();
            Version needed = changes.requiredBump() == Bump.NONE
                    ? Bump.PATCH.raise(
                            last(ofMajor, StoredContract::isFinal).orElseThrow().version())
                    : changes.smallestAllowedVersion();
            return Optional.of(
                    next.id() + " " + version + " is published, and a published version never changes. Make this "
                            + needed + ", or keep `status: draft` while a version is still moving." + reasons(changes));
        }
        return last(ofMajor.isEmpty() ? versions : ofMajor, other -> !other.is(State.IN_REVIEW))
                .filter(newest -> newest.version().compareTo(version) > 0)
                .map(newest -> next.id() + " is at " + newest.version() + ", so " + version
                        + " would go back. Use a higher version.");
    }

    private static String tooSmall(Contract next, StoredContract base, ContractDiff diff) {
        return "From %s to %s is a %s, but the changes need a %s: make it %s.%s"
                .formatted(
                        base.version(),
                        next.version(),
                        diff.actualBump().label(),
                        diff.requiredBump().label(),
                        diff.smallestAllowedVersion(),
                        reasons(diff));
    }

    private static String reasons(ContractDiff diff) {
        return diff.changes().stream()
                .filter(change -> change.bump() == diff.requiredBump())
                .map(change -> "\n  " + change.place() + ": " + change.description())
                .collect(Collectors.joining());
    }

    private static Optional<StoredContract> last(List<StoredContract> versions, Predicate<StoredContract> wanted) {
        return versions.stream().filter(wanted).reduce((earlier, later) -> later);
    }
}
