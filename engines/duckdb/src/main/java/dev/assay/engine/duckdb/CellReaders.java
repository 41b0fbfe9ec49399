package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.formats.values.Clue;
import dev.assay.formats.values.Convention;
import dev.assay.formats.values.Fault;
import dev.assay.formats.values.Notation;
import dev.assay.formats.values.Spellings;
import dev.assay.formats.values.ValueReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Java's readers of cells, as functions of a session. Each takes a text and a slot, which stands for a column and a
 * convention.
 */
final class CellReaders {
    private static final List<Convention> CONVENTIONS = List.of(Convention.values());

    /** After the conventions, a column has one slot for a batch that has not been surveyed. */
    private static final int SLOTS = CONVENTIONS.size() + 1;

    /** Above all columns' slots, a slot has the year in which the cell's batch arrived, where that matters. */
    private static final int SLOTS_A_YEAR = 1 << 17;

    private final List<Column> columns;
    private final List<Readers> ofAnyYear;
    private final Map<Integer, Readers> ofAYear = new ConcurrentHashMap<>();
    private volatile boolean metClue;

    private record Readers(ValueReader whole, Optional<Notation> notation, Spellings spellings) {
        Readers(Column column, int arrivalYear) {
            this(ValueReader.of(column, arrivalYear), Notation.of(column, arrivalYear), Spellings.of(column));
        }
    }

    private CellReaders(List<Column> columns) {
        this.columns = columns;
        this.ofAnyYear = columns.stream()
                .map(column -> new Readers(column, ValueReader.ANY_YEAR))
                .toList();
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
        session.define(
                "assay_fault",
                (text, slot) -> text == null
                        ? null
                        : String.valueOf(readers.fault(text, slot).offset()));
        return readers;
    }

    static String slot(int column, Convention convention) {
        return String.valueOf(column * SLOTS + CONVENTIONS.indexOf(convention));
    }

    /** Reads as if nothing settled the column, and fails the statement at the first cell for which that matters. */
    static String unsurveyedSlot(int column) {
        return String.valueOf(column * SLOTS + CONVENTIONS.size());
    }

    /** For a row that has bronze's {@code _ingested_at}. */
    static String withArrival(String slot) {
        return "(%s + %s * year(make_timestamp(epoch_us(_ingested_at))))::INTEGER".formatted(slot, SLOTS_A_YEAR);
    }

    /** The offset of the {@link Fault} of a text that has no value. */
    static String faultSql(String text, String slot) {
        return "assay_fault(" + text + ", " + slot + ")::INTEGER";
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
        Readers readers = readersOf(slot);
        if (readers.notation.isEmpty()) {
            return readers.whole.read(text);
        }
        if (!isSurveyed(slot)
                && clue(text, slot).filter(clue -> clue != Clue.POINT).isPresent()) {
            throw needsSurvey();
        }
        return readers.notation.get().read(ValueReader.unpadded(text), conventionOf(slot));
    }

    private IllegalStateException needsSurvey() {
        metClue = true;
        return new IllegalStateException("The batch needs a survey");
    }

    private Fault fault(String text, int slot) {
        if (!isSurveyed(slot) && readersOf(slot).spellings.respelt(text).isPresent()) {
            throw needsSurvey();
        }
        return readersOf(slot)
                .notation
                .map(notation -> notation.whyNot(ValueReader.unpadded(text), conventionOf(slot)))
                .orElse(Fault.NOT_OF_TYPE);
    }

    private Optional<Clue> clue(String text, int slot) {
        return readersOf(slot).notation.flatMap(notation -> notation.clue(ValueReader.unpadded(text)));
    }

    private Readers readersOf(int slot) {
        int column = slot % SLOTS_A_YEAR / SLOTS;
        return slot < SLOTS_A_YEAR
                ? ofAnyYear.get(column)
                : ofAYear.computeIfAbsent(slot, key -> new Readers(columns.get(column), slot / SLOTS_A_YEAR));
    }

    private static boolean isSurveyed(int slot) {
        return slot % SLOTS_A_YEAR % SLOTS < CONVENTIONS.size();
    }

    private static Convention conventionOf(int slot) {
        return isSurveyed(slot) ? CONVENTIONS.get(slot % SLOTS_A_YEAR % SLOTS) : Convention.OPEN;
    }
}
