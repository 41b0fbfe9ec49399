package dev.assay.maintenance;

import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.Identifiers;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.Eraser;
import dev.assay.sealing.Mentions;
import dev.assay.sealing.Sealing;
import dev.assay.tables.Lake;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** How an erasure checks itself: it reads every file of every version that a table has, with the sealed cells opened. */
public record PersonSearch(Lake lake, Engine engine, Identifiers known, Cancellation cancellation) {

    /** One of a dataset's tables. */
    public Tidied in(TableName table, Sealing dataset) {
        return in(
                table,
                column -> dataset.subjectIn(column)
                        .filter(dataset.subjectsOf(known.kind())::contains)
                        .isPresent());
    }

    /** Its columns may be anything, so only an id that is unmistakable counts. */
    public Tidied inModel(TableName table) {
        return in(table, column -> false);
    }

    private Tidied in(TableName table, Predicate<String> idColumns) {
        Eraser.Sought sought = new Eraser.Sought(new Mentions(known.identifying()), known.ids(), idColumns);
        Map<String, Long> found;
        try {
            found = new FileCheck(lake, engine, cancellation)
                    .reading(() -> List.of(table), () -> search(table, sought));
        } catch (AssayException e) {
            // The current version is whole, so nothing would mend it but time.
            return e.code() == ErrorCode.ENGINE_FAILED
                    ? Tidied.stillHolding(table, 1, "an earlier version that could not be read")
                    : Tidied.failed(table, e);
        }
        return found.isEmpty()
                ? Tidied.of(table, 0, 0)
                : Tidied.stillHolding(
                        table,
                        found.values().stream().mapToLong(Long::longValue).sum(),
                        "cells of " + String.join(", ", found.keySet()));
    }

    private Map<String, Long> search(TableName table, Eraser.Sought sought) {
        Map<String, Long> found = new TreeMap<>();
        lake.find(table).stream()
                .flatMap(version -> lake.stored(version).files().stream())
                .forEach(files -> engine.eraser(cancellation)
                        .search(files, sought)
                        .forEach((column, rows) -> found.merge(column, rows, Math::max)));
        return found;
    }
}
