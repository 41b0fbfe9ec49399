package dev.assay.tables;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/**
 * Where to find every row that one version of a table has and another lacks. An update is both its old row and its new.
 *
 * @param whole the data files that only one of them has
 * @param deleted the data files that both have, and the position deletes that only one has
 */
public record ChangedRows(PlannedFiles whole, PlannedFiles deleted) {
    public static ChangedRows between(PlannedFiles before, PlannedFiles after) {
        Set<String> earlier = new HashSet<>(before.data());
        return new ChangedRows(
                new PlannedFiles(after.schema(), inOnlyOne(before.data(), after.data()), List.of()),
                new PlannedFiles(
                        after.schema(),
                        after.data().stream().filter(earlier::contains).toList(),
                        inOnlyOne(before.positionDeletes(), after.positionDeletes())));
    }

    /** Of stretches of a table's history between compactions. */
    static ChangedRows union(Schema schema, List<ChangedRows> stretches) {
        return new ChangedRows(
                union(schema, stretches, ChangedRows::whole), union(schema, stretches, ChangedRows::deleted));
    }

    private static PlannedFiles union(
            Schema schema, List<ChangedRows> stretches, Function<ChangedRows, PlannedFiles> part) {
        return new PlannedFiles(
                schema,
                stretches.stream()
                        .flatMap(each -> part.apply(each).data().stream())
                        .distinct()
                        .toList(),
                stretches.stream()
                        .flatMap(each -> part.apply(each).positionDeletes().stream())
                        .distinct()
                        .toList());
    }

    /** Whether the table had rows, and none of their files is left. */
    public static boolean isRewrite(PlannedFiles before, PlannedFiles after) {
        return !before.data().isEmpty() && Collections.disjoint(new HashSet<>(before.data()), after.data());
    }

    private static List<String> inOnlyOne(List<String> some, List<String> others) {
        Set<String> shared = new HashSet<>(some);
        shared.retainAll(new HashSet<>(others));
        return Stream.concat(some.stream(), others.stream())
                .filter(file -> !shared.contains(file))
                .toList();
    }
}
