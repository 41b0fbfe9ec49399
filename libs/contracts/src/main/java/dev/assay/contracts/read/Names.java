package dev.assay.contracts.read;

import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Version;
import dev.assay.core.ColumnNames;
import dev.assay.core.Suggestions;
import dev.assay.core.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Turns the names that a contract uses into those of folders, tables and columns. */
final class Names {
    private static final int MAX_DOMAIN_LENGTH = 63;
    /** A name that fits today must still fit many majors later. */
    private static final int FAR_MAJOR = 999;

    private Names() {}

    static String domain(Section root) {
        String written = root.trimmed("domain").orElse(Contract.DEFAULT_DOMAIN).toLowerCase(Locale.ROOT);
        String safe = written.replaceAll("[^a-z0-9_-]+", "_").replaceAll("^[_-]+|[_-]+$", "");
        String domain = safe.isEmpty()
                ? Contract.DEFAULT_DOMAIN
                : safe.substring(0, Math.min(safe.length(), MAX_DOMAIN_LENGTH));
        if (!domain.equals(written)) {
            root.warn("domain", "The domain names a folder, so it is taken as " + domain + ".");
        }
        return domain;
    }

    static String tableName(String written) {
        return written.toLowerCase(Locale.ROOT).replaceAll("[ .-]+", "_");
    }

    static String dataset(Section object, Version version) {
        Optional<String> given = object.required("name", "orders");
        if (given.isEmpty()) {
            return "";
        }
        String name = tableName(given.get());
        String suffix = "_history_v" + Math.max(version.major(), FAR_MAJOR);
        if (!TableName.isValidName(name + suffix)) {
            object.error(
                    "name",
                    "\"" + given.get()
                            + "\" cannot name a dataset. Use at most 50 of a to z, digits and _, starting with a letter.");
        } else if (name.matches(".*_(v[0-9]+|history)")) {
            object.error(
                    "name",
                    name
                            + " cannot name a dataset, since Assay itself adds _vN and _history to tables. Give it another ending.");
        } else if (!name.equalsIgnoreCase(given.get())) {
            object.warn("name", "\"" + given.get() + "\" cannot name a table, so the dataset is called " + name + ".");
        }
        return name;
    }

    /** The column that a setting names, by the same rule as a file's header would. */
    static Optional<Column> column(String written, List<Column> columns, Section section, String key) {
        Optional<Column> found = columns.stream()
                .filter(column -> ColumnNames.matchKey(column.name()).equals(ColumnNames.matchKey(written)))
                .findFirst();
        if (found.isEmpty()) {
            section.error(
                    key,
                    key + " names " + written + ", which is not a column here."
                            + Suggestions.didYouMean(
                                    written, columns.stream().map(Column::name).toList()));
        }
        return found;
    }
}
