package dev.assay.silver;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What silver and its history should hold, worked out row by row in memory from the accepted batches. */
record TimelineModel(boolean snapshots, boolean sequenced, boolean deletes) {
    /** A null id is an unreadable key, and the state "bad" is rejected. */
    record Row(Integer id, String state, int seq, long batch, int number) {
        boolean isGood() {
            return id != null && !state.equals("bad");
        }
    }

    List<String> silver(Map<Long, List<Row>> batches) {
        return timelines(batches).stream()
                .map(steps -> steps.get(steps.size() - 1))
                .filter(row -> !isGone(row))
                .map(TimelineModel::text)
                .toList();
    }

    /** Without a sequence, a version's moments are given as batches. */
    List<String> history(Map<Long, List<Row>> batches) {
        List<String> versions = new ArrayList<>();
        for (List<Row> steps : timelines(batches)) {
            for (int i = 0; i < steps.size(); i++) {
                String from = moment(steps.get(i));
                String to = i + 1 < steps.size() ? moment(steps.get(i + 1)) : "NULL";
                if (!isGone(steps.get(i)) && !from.equals(to)) {
                    versions.add(text(steps.get(i)) + "|" + from + "|" + to);
                }
            }
        }
        return versions;
    }

    boolean isOrderedBySequence() {
        return sequenced && !snapshots;
    }

    private List<List<Row>> timelines(Map<Long, List<Row>> batches) {
        Map<Integer, List<Row>> byKey = new TreeMap<>();
        batches.forEach((batch, rows) -> {
            rows.stream()
                    .filter(Row::isGood)
                    .forEach(row -> byKey.computeIfAbsent(row.id(), id -> new ArrayList<>())
                            .add(row));
            if (snapshots && rows.stream().allMatch(row -> row.id() != null)) {
                byKey.forEach((id, steps) -> {
                    if (rows.stream().noneMatch(row -> id.equals(row.id()))) {
                        steps.add(new Row(id, "removed", 0, batch, 0));
                    }
                });
            }
        });
        return byKey.values().stream().map(this::changes).toList();
    }

    private List<Row> changes(List<Row> rows) {
        Comparator<Row> step = Comparator.<Row>comparingInt(row -> isOrderedBySequence() ? row.seq() : 0)
                .thenComparingLong(Row::batch);
        Map<Row, Row> winners = new TreeMap<>(step);
        rows.forEach(row -> winners.merge(row, row, (old, next) -> sequenced && next.seq() < old.seq() ? old : next));
        List<Row> changes = new ArrayList<>();
        for (Row row : winners.values()) {
            if (changes.isEmpty() || !values(changes.get(changes.size() - 1)).equals(values(row))) {
                changes.add(row);
            }
        }
        return changes;
    }

    private String values(Row row) {
        return isGone(row) ? "gone" + (sequenced ? row.seq() : "") : row.state() + row.seq();
    }

    private boolean isGone(Row row) {
        return row.state().equals("removed") || (deletes && row.state().equals("d"));
    }

    private String moment(Row row) {
        return Long.toString(isOrderedBySequence() ? row.seq() : row.batch());
    }

    private static String text(Row row) {
        return row.id() + "|" + row.state() + "|" + row.seq() + "|" + row.batch() + "|" + row.number();
    }
}
