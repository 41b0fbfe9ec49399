package dev.assay.sql.lineage;

import dev.assay.api.lineage.Role;
import dev.assay.core.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A stored column, and what it does to a result.
 *
 * @param path the column and then any nested fields; empty for the table's rows as such, which {@code count(*)} takes
 */
public record Origin(TableName table, List<String> path, Role role) implements Comparable<Origin> {
    private static final Comparator<Origin> ORDER =
            Comparator.comparing(Origin::role).thenComparing(Origin::table).thenComparing(Origin::dottedPath);

    public Optional<String> column() {
        return path.stream().findFirst();
    }

    public String dottedPath() {
        return String.join(".", path);
    }

    /** Whether one of the two paths is the other, or lies within it. */
    public boolean overlaps(List<String> other) {
        int shared = Math.min(path.size(), other.size());
        return shared > 0 && path.subList(0, shared).equals(other.subList(0, shared));
    }

    Origin as(Role next) {
        return new Origin(table, path, next);
    }

    @Override
    public int compareTo(Origin other) {
        return ORDER.compare(this, other);
    }
}
