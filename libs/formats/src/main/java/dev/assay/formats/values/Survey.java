package dev.assay.formats.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** Settles conventions from the clues that an engine has counted in whole batches. Columns go by their index. */
public final class Survey {
    private final Dataset dataset;
    private final Map<Long, Long> corrected;
    private final BiFunction<Long, Column, Optional<Convention>> pinned;
    private final Map<Long, Map<Integer, Evidence>> columns = new TreeMap<>();
    private final Map<Long, Evidence> batches = new HashMap<>();

    public record Settlement(long batchId, int column, Convention convention) {}

    /**
     * @param corrected the base of each batch of corrections, whose cells are read as that one's are
     * @param pinned what was settled for a batch's column before it lost some of its clues
     */
    public Survey(Dataset dataset, Map<Long, Long> corrected, BiFunction<Long, Column, Optional<Convention>> pinned) {
        this.pinned = pinned;
        this.dataset = dataset;
        this.corrected = corrected;
    }

    public void add(long batchId, int column, Clue clue, long cells) {
        if (!corrected.containsKey(batchId)) {
            count(batchId, column, clue, cells);
            corrected.forEach((corrections, base) -> {
                if (base == batchId) {
                    count(corrections, column, clue, cells);
                }
            });
        }
    }

    private void count(long batchId, int column, Clue clue, long cells) {
        columns.computeIfAbsent(batchId, id -> new TreeMap<>())
                .computeIfAbsent(column, key -> new Evidence())
                .add(clue, cells);
        batches.computeIfAbsent(batchId, id -> new Evidence()).add(clue, cells);
    }

    /** A column that has no clue in a batch is left out, and is open there. */
    public List<Settlement> settlements() {
        List<Settlement> settled = new ArrayList<>();
        columns.forEach((batchId, byColumn) -> byColumn.forEach((index, evidence) -> {
            ColumnType type = dataset.columns().get(index).type();
            settled.add(new Settlement(
                    batchId,
                    index,
                    pinned.apply(batchId, dataset.columns().get(index))
                            .orElseGet(() -> Literals.isNumeric(type)
                                    ? evidence.ofNumbers(type, Objects.requireNonNull(batches.get(batchId)))
                                    : evidence.ofDates())));
        }));
        return settled;
    }

    /** What is not standard notation, such as "decimal comma in price, tax". */
    public List<String> remarks() {
        Map<String, Set<String>> remarks = new TreeMap<>();
        for (Settlement settled : settlements()) {
            Column column = dataset.columns().get(settled.column());
            Evidence evidence = Objects.requireNonNull(
                    Objects.requireNonNull(columns.get(settled.batchId())).get(settled.column()));
            remark(column, settled.convention(), evidence)
                    .ifPresent(what -> remarks.computeIfAbsent(what, key -> new LinkedHashSet<>())
                            .add(column.name()));
        }
        return remarks.entrySet().stream()
                .map(each -> each.getKey() + " in " + String.join(", ", each.getValue()))
                .toList();
    }

    private static Optional<String> remark(Column column, Convention convention, Evidence evidence) {
        return Optional.ofNullable(
                switch (convention) {
                    case DECIMAL_COMMA ->
                        column.type() == Scalar.INTEGER
                                        && evidence.has(Clue.POINT_OR_THOUSANDS, Clue.COMMA_WITH_THOUSANDS)
                                ? "points between thousands"
                                : "decimal comma";
                    case DECIMAL_POINT ->
                        evidence.has(Clue.POINT_WITH_THOUSANDS, Clue.COMMA_OR_THOUSANDS)
                                ? "commas between thousands"
                                : null;
                    case DAY_FIRST -> "day before month";
                    case MONTH_FIRST -> "month before day";
                    case TYPED, OPEN, MIXED -> null;
                });
    }
}
