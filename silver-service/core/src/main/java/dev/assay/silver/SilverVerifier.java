package dev.assay.silver;

import dev.assay.api.maintenance.Verification;
import dev.assay.api.maintenance.Verification.Subject;
import dev.assay.core.AssayException;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Inspector;
import dev.assay.maintenance.FileCheck;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Stages a major's rebuild, holds the stored tables against it, and publishes nothing. */
record SilverVerifier(Attempt attempt) {

    /** The rows are compared only if the files that it takes are whole. */
    static List<Verification> verify(FileCheck files, LiveMajor major, Supplier<List<Verification>> rows) {
        List<Verification> found = new ArrayList<>(files.verify(major.tables()));
        if (found.stream().anyMatch(Verification::failed)) {
            return found;
        }
        try {
            found.addAll(rows.get());
        } catch (AssayException e) {
            if (e.code() != ErrorCode.TABLE_DAMAGED && e.code() != ErrorCode.ROWS_EXPIRED) {
                throw e;
            }
            files.verify(List.of(TableName.bronze(major.dataset().name()))).stream()
                    .filter(Verification::failed)
                    .forEach(found::add);
            found.add(
                    Verification.skipped(major.silver(), Subject.ROWS, "it cannot be rebuilt now: " + e.getMessage()));
        }
        return found;
    }

    List<Verification> rows() {
        TableName silver = attempt.major.silver();
        if (attempt.silver.base().isEmpty()
                || attempt.lake.find(TableName.bronze(attempt.dataset.name())).isEmpty()) {
            return List.of();
        }
        if (new Rebuilding(attempt).rehearse().isEmpty()) {
            return List.of(Verification.skipped(
                            silver,
                            Subject.ROWS,
                            "it is not yet under version " + attempt.major.version() + " of its contract")
                    .mendedBy(Verification.rebuild(silver)));
        }
        List<Verification> found = Stream.of(
                        Stream.of(attempt.silver),
                        attempt.transactions.history().stream(),
                        Stream.of(attempt.quarantine))
                .flatMap(tables -> tables.map(this::compare))
                .toList();
        if (found.stream().anyMatch(Verification::failed) && wasOvertaken()) {
            throw new AssayException(ErrorCode.COMMIT_CONFLICT, silver + " changed while it was being verified.");
        }
        return found;
    }

    private Verification compare(TableTransaction table) {
        // A later release may word a reason otherwise.
        return attempt.engine
                .inspector(attempt.order.cancellation())
                .compare(table.baseFiles(), table.candidateFiles(), Set.of(ColumnNames.REASONS), Inspector.Floats.EXACT)
                .map(difference -> Verification.differs(table.name(), Subject.ROWS, difference.inWords())
                        .mendedBy(Verification.rebuild(attempt.major.silver())))
                .orElseGet(() -> Verification.ok(table.name(), Subject.ROWS));
    }

    /** A writer that has waited too long for its lock goes ahead, and the ledger is then newer than the transactions. */
    private boolean wasOvertaken() {
        return !attempt.lake
                .find(attempt.major.silver())
                .map(TableVersion::metadataLocation)
                .equals(attempt.silver.base().map(TableVersion::metadataLocation));
    }
}
