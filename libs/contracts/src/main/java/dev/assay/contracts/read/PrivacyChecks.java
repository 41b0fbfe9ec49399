package dev.assay.contracts.read;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Privacy;
import dev.assay.contracts.read.OdcsColumns.Declared;
import java.util.List;
import java.util.Optional;

/** What a dataset's personal columns can and cannot be. */
final class PrivacyChecks {
    private PrivacyChecks() {}

    static void check(Dataset dataset, List<Declared> columns) {
        boolean hasSubject =
                dataset.columns().stream().anyMatch(column -> column.privacy().subject() != null);
        for (Declared declared : columns) {
            Column column = declared.column();
            Optional<String> objection = objection(column, dataset);
            objection.ifPresent(why -> declared.property().error("name", column.name() + " " + why));
            if (column.isPersonal() && !hasSubject && objection.isEmpty()) {
                declared.property()
                        .warn(
                                "name",
                                column.name() + " is personal data, but no column of " + dataset.name()
                                        + " says whose. It is encrypted, and `assay erase` cannot reach it; mark the person's id, as in `subject: customer`.");
            }
        }
    }

    private static Optional<String> objection(Column column, Dataset dataset) {

        if (!column.parts().isEmpty()
                && column.withParts().anyMatch(part -> part.privacy().subject() != null)) {
            return Optional.of(
                    "has parts, and a subject is a plain top-level column. Send the id as a column of its own.");
        }
        if (column.withParts()
                .anyMatch(part -> part.type() instanceof ColumnType.MapOf map
                        && mergesValues(map.key().privacy().mask()))) {
            return Optional.of("has a map whose keys this mask would make equal. Use `hash`.");
        }
        if (dataset.key().contains(column.name())
                && mergesValues(column.privacy().mask())) {
            return Optional.of("is in the key, and this mask would make different keys equal. Use `hash`.");
        }
        if (column.isPersonal() && column.name().equals(dataset.load().sequenceBy())) {
            return Optional.of(
                    "is personal data, so it cannot be sequenceBy: a mask or an erasure would lose the order.");
        }
        return column.isPersonal()
                        && dataset.table().partitionBy().stream()
                                .anyMatch(term -> term.column().equals(column.name()))
                ? Optional.of(
                        "is personal data, and partitionBy would copy it into Iceberg's manifests. Choose another column.")
                : Optional.empty();
    }

    private static boolean mergesValues(Privacy.Mask mask) {
        return mask == Privacy.Mask.REDACT || mask == Privacy.Mask.PARTIAL;
    }
}
