package dev.assay.sql.lineage;

import dev.assay.core.TableName;
import dev.assay.sql.lineage.Value.Named;
import dev.assay.sql.tree.Identifiers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that a FROM clause offers, in order. */
record From(List<Entry> entries, Set<Origin> rows, Set<TableName> tables) {
    static final From NOTHING = new From(List.of(), Set.of(), Set.of());

    /** @param schema empty unless it is a stored table's column, and the table has no alias */
    record Entry(
            String schema,
            String table,
            String name,
            Value value,
            @Nullable Using using) {

        boolean isIn(List<String> qualifiers) {
            List<String> given = qualifiers.stream().map(Identifiers::key).toList();
            String own = Identifiers.key(table);
            return given.equals(List.of(own))
                    || (!schema.isEmpty()
                            && (given.equals(List.of(schema, own))
                                    || given.equals(List.of(CATALOG, own))
                                    || given.equals(List.of(CATALOG, schema, own))));
        }

        /** What its name means without a table's. */
        Value unqualified() {
            return using == null ? value : using.value;
        }
    }

    private static final String CATALOG = "memory";

    /** The one column that USING makes of several. They share this object, so it is compared by identity. */
    static final class Using {
        private final Value value;

        Using(Value value) {
            this.value = value;
        }
    }

    static From of(String schema, String table, Relation relation) {
        return new From(
                relation.columns().stream()
                        .map(column -> new Entry(schema, table, column.name(), column.value(), null))
                        .toList(),
                relation.rows(),
                relation.tables());
    }

    From beside(From right) {
        return new From(
                Stream.concat(entries.stream(), right.entries.stream()).toList(),
                Value.union(rows, right.rows),
                Value.union(tables, right.tables));
    }

    From decidedBy(Set<Origin> more) {
        return new From(entries, Value.union(rows, more), tables);
    }

    From sharing(String name, Using using) {
        return new From(
                entries.stream()
                        .map(entry -> Identifiers.same(entry.name, name)
                                ? new Entry(entry.schema, entry.table, entry.name, entry.value, using)
                                : entry)
                        .toList(),
                rows,
                tables);
    }

    /** Empty also if several tables have it. */
    Optional<Value> column(String name) {
        List<Entry> found = named(name).toList();
        return found.stream()
                .filter(entry -> found.size() == 1 || entry.using != null)
                .map(Entry::unqualified)
                .findFirst();
    }

    Optional<Value> column(List<String> qualifiers, String name) {
        return named(name)
                .filter(entry -> entry.isIn(qualifiers))
                .map(Entry::value)
                .findFirst();
    }

    /** A table's name as a value is its whole row. */
    Optional<Value> row(List<String> qualifiers) {
        List<Named> columns = entries.stream()
                .filter(entry -> entry.isIn(qualifiers))
                .map(entry -> new Named(entry.name, entry.value))
                .toList();
        return columns.isEmpty() ? Optional.empty() : Optional.of(Value.struct(columns));
    }

    private Stream<Entry> named(String name) {
        return entries.stream().filter(entry -> Identifiers.same(entry.name, name));
    }
}
