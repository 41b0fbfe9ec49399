package dev.assay.api.batches;

import dev.assay.api.checks.Check;
import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import java.util.List;
import java.util.stream.Stream;

/**
 * A change to a silver table that no new batch brought. If a check failed, it was not published, and the counts are
 * those that it would have had.
 *
 * @param admitted rows that left the quarantine in a replay, or under a looser contract
 * @param rejected rows of accepted batches that were checked, and are in quarantine
 */
public record Rebuilt(
        TableName table,
        Cause cause,
        String contractVersion,
        long rows,
        long admitted,
        long rejected,
        List<Rejection> rejections,
        List<Check> checks) {

    public enum Cause implements Labelled {
        CONTRACT,
        REBUILD,
        REVERT,
        ERASURE,
        RETENTION,
        /** Asked for, or set off by the arrival of parents. */
        REPLAY;

        public String wording() {
            return this == CONTRACT ? "rebuild under its new contract" : label();
        }
    }

    public Rebuilt with(Check more) {
        List<Check> all = Stream.concat(checks.stream(), Stream.of(more)).toList();
        return new Rebuilt(table, cause, contractVersion, rows, admitted, rejected, rejections, all);
    }

    public boolean blocked() {
        return checks.stream().anyMatch(Check::blocks);
    }
}
