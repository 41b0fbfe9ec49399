package dev.assay.sql.lineage;

import dev.assay.api.lineage.Role;
import dev.assay.core.TableName;
import dev.assay.sql.lineage.Value.Named;
import dev.assay.sql.tree.Identifiers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The result of a query.
 *
 * @param rows what decides which rows it has
 * @param tables whose rows they are
 */
record Relation(List<Named> columns, Set<Origin> rows, Set<TableName> tables) {
    Relation decidedBy(Set<Origin> more) {
        return new Relation(columns, Value.union(rows, more), tables);
    }

    List<Value> values() {
        return columns.stream().map(Named::value).toList();
    }

    Set<Origin> allAs(Role role) {
        return Value.computed(values()).as(role);
    }

    /** As a FROM clause sees it: the first columns under the given names, and a repeated name with a number. */
    Relation renamed(List<String> names) {
        List<Named> renamed = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (Named column : columns) {
            String base = renamed.size() < names.size() ? names.get(renamed.size()) : column.name();
            String name = base;
            for (int n = 1; !base.isEmpty() && !taken.add(Identifiers.key(name)); n++) {
                name = base + "_" + n;
            }
            renamed.add(new Named(name, column.value()));
        }
        return new Relation(renamed, rows, tables);
    }

    static Set<Origin> rowsOf(Set<TableName> tables, Role role) {
        return tables.stream().map(table -> new Origin(table, List.of(), role)).collect(Collectors.toSet());
    }
}
