package dev.assay.engine.duckdb;

import dev.assay.formats.values.Convention;
import dev.assay.formats.values.Survey;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The convention of each column in each batch, as SQL. Columns go by their index. */
final class Settled {
    private final Map<Integer, Map<Convention, List<Long>>> batches = new HashMap<>();
    private final List<String> remarks;

    Settled() {
        this.remarks = List.of();
    }

    Settled(Survey survey) {
        this.remarks = survey.remarks();
        survey.settlements()
                .forEach(settled -> batches.computeIfAbsent(settled.column(), key -> new EnumMap<>(Convention.class))
                        .computeIfAbsent(settled.convention(), key -> new ArrayList<>())
                        .add(settled.batchId()));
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

    List<String> remarks() {
        return remarks;
    }
}
