package dev.assay.lakehouse.duckdb;

import dev.assay.lakehouse.values.Convention;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The convention of each column in each batch, as SQL. Columns go by their index. */
final class Settled {
    private final Map<Integer, Map<Convention, List<Long>>> batches = new HashMap<>();
    private final Map<String, Set<String>> remarks = new TreeMap<>();

    void put(int column, long batchId, Convention convention) {
        batches.computeIfAbsent(column, key -> new EnumMap<>(Convention.class))
                .computeIfAbsent(convention, key -> new ArrayList<>())
                .add(batchId);
    }

    /** @param toSql an expression for each convention; a batch with no clue is open */
    String choose(int column, Function<Convention, String> toSql) {
        Map<Convention, List<Long>> settled = batches.getOrDefault(column, Map.of());
        String open = toSql.apply(Convention.OPEN);
        return settled.isEmpty()
                ? open
                : settled.entrySet().stream()
                        .map(each -> "WHEN _batch_id IN (%s) THEN %s"
                                .formatted(Sql.join(each.getValue(), String::valueOf), toSql.apply(each.getKey())))
                        .collect(Collectors.joining(" ", "CASE ", " ELSE " + open + " END"));
    }

    void remark(String what, String column) {
        remarks.computeIfAbsent(what, key -> new LinkedHashSet<>()).add(column);
    }

    /** Such as "decimal comma in price, tax". */
    List<String> remarks() {
        return remarks.entrySet().stream()
                .map(each -> each.getKey() + " in " + String.join(", ", each.getValue()))
                .toList();
    }
}
