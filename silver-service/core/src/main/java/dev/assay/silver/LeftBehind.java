package dev.assay.silver;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.checks.Check;
import dev.assay.quality.TableRules;
import dev.assay.tables.Lake;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table that could not be built under the version in force. It goes on under the one that it has, so that the stop holds
 * up no batch and no repair.
 *
 * @param standing the major under that earlier version
 */
record LeftBehind(LiveMajor standing, LiveMajor wanted) {

    /** Empty if the table has the rules in force, or its own are no longer known or protect less personal data. */
    static Optional<LeftBehind> find(Lake lake, Relatives relatives, LiveMajor major) {
        return lake.find(major.silver())
                .flatMap(table -> table.property(Rebuilding.FINGERPRINT)
                        .filter(rules -> !major.hasRules(rules, relatives))
                        .flatMap(rules -> relatives.versionsOf(major).stream()
                                .filter(old -> old.hasRules(rules, relatives)
                                        && old.privacy().equals(major.privacy()))
                                .reduce((older, newer) -> newer))
                        .map(old -> new LiveMajor(
                                old.dataset(),
                                old.version(),
                                Long.parseLong(table.property(Attempt.REVISION).orElseThrow())))
                        // A run that is behind the table must find that out.
                        .filter(old -> old.revision() < major.revision())
                        .map(old -> new LeftBehind(old, major)));
    }

    /** @param unmet the checks of the rebuild that was stopped */
    Check warning(List<Check> unmet) {
        String accept = unmet.stream()
                .filter(Check::blocks)
                .map(check -> " --accept " + check.name())
                .collect(Collectors.joining());
        return new Check(
                "contractVersion",
                Check.Severity.WARNING,
                Check.Status.FAILED,
                null,
                wanted.version().toString(),
                ("%1$s is still under %2$s, since %3$s fails %4$s. Take that back with `assay contract withdraw %5$s@%3$s`,"
                                + " or go on with `assay rebuild %1$s%6$s --reason TEXT`")
                        .formatted(
                                wanted.silver(),
                                standing.version(),
                                wanted.version(),
                                TableRules.blocking(unmet).orElse("a check"),
                                wanted.dataset().name(),
                                accept),
                null);
    }

    Rebuilt warned(Rebuilt done, List<Check> unmet) {
        return new Rebuilt(
                done.table(),
                done.cause(),
                done.contractVersion(),
                done.rows(),
                done.admitted(),
                done.rejected(),
                done.rejections(),
                Stream.concat(done.checks().stream(), Stream.of(warning(unmet))).toList());
    }
}
