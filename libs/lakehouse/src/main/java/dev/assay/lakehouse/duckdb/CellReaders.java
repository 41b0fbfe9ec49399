package dev.assay.lakehouse.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.lakehouse.values.Clue;
import dev.assay.lakehouse.values.Convention;
import dev.assay.lakehouse.values.Notation;
import dev.assay.lakehouse.values.ValueReader;
import java.util.List;
import java.util.Optional;

/**
 * Java's readers of cells, as functions of a session. Each takes a text and a slot, which stands for a column and a
 * convention.
 */
final class CellReaders {
    private static final List<Convention> CONVENTIONS = List.of(Convention.values());

    /** After the conventions, a column has one slot for a batch that has not been surveyed. */
    private static final int SLOTS = CONVENTIONS.size() + 1;

    private final List<ValueReader> readers;
    private final List<Optional<Notation>> notations;
    private volatile boolean metClue;

    private CellReaders(List<Column> columns) {
        this.readers = columns.stream().map(ValueReader::of).toList();
        this.notations = columns.stream().map(Notation::of).toList();
    }

    static CellReaders define(Session session, List<Column> columns) {
        CellReaders readers = new CellReaders(columns);
        session.define(
                "assay_read",
                (text, slot) -> text == null ? null : readers.read(text, slot).orElse(null));
        session.define(
                "assay_clue",
                (text, slot) -> text == null
                        ? null
                        : readers.clue(text, slot).map(Clue::name).orElse(null));
        return readers;
    }

    static String slot(int column, Convention convention) {
        return String.valueOf(column * SLOTS + CONVENTIONS.indexOf(convention));
    }

    /** Reads as if nothing settled the column, and fails the statement at the first cell for which that matters. */
    static String unsurveyedSlot(int column) {
        return String.valueOf(column * SLOTS + CONVENTIONS.size());
    }

    /** The canonical text, or NULL. */
    static String readSql(String text, String slot) {
        return "assay_read(" + text + ", " + slot + ")";
    }

    /** The name of a {@link Clue}, or NULL. */
    static String clueSql(String text, int column) {
        return "assay_clue(" + text + ", " + slot(column, Convention.OPEN) + ")";
    }

    /** Whether a statement was stopped by a cell in an {@link #unsurveyedSlot}. */
    boolean metClue() {
        return metClue;
    }

    private Optional<String> read(String text, int slot) {
        Optional<Notation> notation = notations.get(slot / SLOTS);
        if (notation.isEmpty()) {
            return readers.get(slot / SLOTS).read(text);
        }
        boolean surveyed = slot % SLOTS < CONVENTIONS.size();
        if (!surveyed && clue(text, slot).filter(clue -> clue != Clue.POINT).isPresent()) {
            metClue = true;
            throw new IllegalStateException("The batch needs a survey");
        }
        return notation.get()
                .read(ValueReader.unpadded(text), surveyed ? CONVENTIONS.get(slot % SLOTS) : Convention.OPEN);
    }

    private Optional<Clue> clue(String text, int slot) {
        return notations.get(slot / SLOTS).flatMap(notation -> notation.clue(ValueReader.unpadded(text)));
    }
}
