package dev.assay.silver;

import dev.assay.contracts.model.LoadSettings.Mode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The rules of a dataset of {@code id}, {@code amount} and perhaps {@code discount}, in memory. */
final class RulesModel {
    static final int BUDGET_PERCENT = 30;

    enum State {
        ACCEPTED,
        BLOCKED,
        OUT
    }

    static final class Row {
        final String id;
        final String discount;
        String amount;
        boolean dismissed;

        /** The batch that has its newest version. */
        long batchId;

        Row(String id, String amount, String discount) {
            this.id = id;
            this.amount = amount;
            this.discount = discount;
        }
    }

    static final class Batch {
        final long id;
        final long place;
        final String file;
        final List<Row> rows;
        State state = State.BLOCKED;

        Batch(long id, long place, String file) {
            this.id = id;
            this.place = place;
            this.file = file;
            this.rows = file.lines()
                    .skip(1)
                    .map(line -> line.split(","))
                    .map(cells -> new Row(cells[0], cells[1], cells[2]))
                    .toList();
            rows.forEach(row -> row.batchId = id);
        }
    }

    final Mode mode;
    final List<Batch> batches = new ArrayList<>();
    int maximum = 1000;
    boolean hasDiscount;

    RulesModel(Mode mode) {
        this.mode = mode;
    }

    boolean isRejected(Row row) {
        return !row.dismissed
                && (row.amount.equals("n/a")
                        || Integer.parseInt(row.amount) > maximum
                        || (hasDiscount && row.discount.contains(".")));
    }

    List<Batch> in(State state) {
        return batches.stream()
                .filter(batch -> batch.state == state)
                .sorted(Comparator.comparingLong(batch -> batch.place))
                .toList();
    }

    /** The name of the stop that a batch which is not yet accepted meets; empty text for none. */
    String stopOf(Batch batch, boolean budgetAccepted) {
        if (!budgetAccepted
                && 100 * batch.rows.stream().filter(this::isRejected).count()
                        > (long) BUDGET_PERCENT * batch.rows.size()) {
            return "maxRejectedPercent";
        }
        if (mode == Mode.SNAPSHOT || in(State.ACCEPTED).stream().noneMatch(other -> other.file.equals(batch.file))) {
            return "";
        }
        Map<String, Row> before = table();
        batch.state = State.ACCEPTED;
        Map<String, Row> after = table();
        batch.state = State.BLOCKED;
        return mode == Mode.APPEND
                        || before.entrySet().stream()
                                .anyMatch(row -> !row.getValue().amount.equals(after.get(row.getKey()).amount))
                ? "repeatedFile"
                : "";
    }

    /** By key; with none, by batch and id. */
    Map<String, Row> table() {
        Map<String, Row> table = new TreeMap<>();
        for (Batch batch : in(State.ACCEPTED)) {
            if (mode == Mode.SNAPSHOT) {
                table.keySet().retainAll(batch.rows.stream().map(row -> row.id).toList());
            }
            batch.rows.stream()
                    .filter(row -> !row.dismissed && !isRejected(row))
                    .forEach(row -> table.put(mode == Mode.APPEND ? batch.id + row.id : row.id, row));
        }
        return table;
    }

    List<String> silver() {
        return texts(table().values().stream());
    }

    List<String> quarantine() {
        return texts(accepted().filter(this::isRejected));
    }

    long staleKeys() {
        Map<String, Row> newest = new TreeMap<>();
        accepted().filter(row -> !row.dismissed).forEach(row -> newest.put(row.id, row));
        Map<String, Row> table = table();
        return newest.values().stream()
                .filter(row -> isRejected(row) && table.containsKey(row.id))
                .count();
    }

    private Stream<Row> accepted() {
        return in(State.ACCEPTED).stream().flatMap(batch -> batch.rows.stream());
    }

    private static List<String> texts(Stream<Row> rows) {
        return rows.map(row -> row.id + "|" + row.amount).sorted().toList();
    }
}
