package dev.assay.formats.xlsx;

import dev.assay.formats.input.Cells;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A sheet's rows, one at a time. */
final class SheetRows implements Closeable {
    private static final int LETTERS = 26;
    private static final int LAST_COLUMN = 16_384;

    private final Workbook workbook;
    private final Xml xml;
    private final List<Cell> cells = new ArrayList<>();
    private int number;
    private boolean hidden;
    private int lastMergedRow;
    private String uncalculated = "";

    /** @param column from 0 */
    record Cell(int column, Cells.Kind kind, String text) {}

    SheetRows(Workbook workbook, Xml xml) {
        this.workbook = workbook;
        this.xml = xml;
    }

    boolean next() throws IOException {
        while (xml.next()) {
            if (xml.isAt("row") && xml.depth() == 3) {
                readRow();
                return true;
            }
            if (xml.isAt("mergeCell")) {
                lastMergedRow =
                        Math.max(lastMergedRow, whole(xml.attribute("ref").replaceFirst(".*[A-Z]", ""), 0));
            }
        }
        return false;
    }

    /** From 1, as the sheet shows it. */
    int number() {
        return number;
    }

    boolean isHidden() {
        return hidden;
    }

    /** Those that are not empty, from left to right. */
    List<Cell> cells() {
        return cells;
    }

    /** From the first column to the last that is not empty. */
    List<String> texts() {
        List<String> texts = new ArrayList<>();
        for (Cell cell : cells) {
            texts.addAll(Collections.nCopies(cell.column() - texts.size(), ""));
            texts.add(cell.text());
        }
        return texts;
    }

    /** The address of a formula in this row whose result the file lacks. */
    Optional<String> uncalculated() {
        return Optional.of(uncalculated).filter(address -> !address.isEmpty());
    }

    /** Known once every row has been read. */
    boolean hasMergedCellsBelow(int row) {
        return lastMergedRow > row;
    }

    private void readRow() throws IOException {
        number = whole(xml.attribute("r"), number + 1);
        hidden = xml.flag("hidden");
        uncalculated = "";
        cells.clear();
        int column = -1;
        int outer = xml.depth();
        while (xml.nextWithin(outer)) {
            if (xml.isAt("c")) {
                column = columnAfter(column, xml.attribute("r"));
                readCell(column);
            }
        }
    }

    private void readCell(int column) throws IOException {
        String address = xml.attribute("r");
        String type = xml.attribute("t");
        NumberStyle style = workbook.style(whole(xml.attribute("s"), 0));
        boolean formula = false;
        String stored = "";
        int outer = xml.depth();
        while (xml.nextWithin(outer)) {
            formula |= xml.isAt("f");
            stored = xml.isAt("v") ? xml.text() : xml.isAt("is") ? xml.richText() : stored;
        }
        boolean numeric = type.isEmpty() || type.equals("n");
        if (formula
                && ((numeric && stored.isEmpty())
                        || (workbook.awaitsCalculation() && stored.matches("0(\\.0)?") && !type.equals("b")))) {
            uncalculated = address.isEmpty() ? "row " + number : address;
        }
        if (stored.isEmpty()) {
            return;
        }
        String text = numeric
                ? style.show(stored, formula, workbook.countsFrom1904())
                : switch (type) {
                    case "s" -> workbook.sharedText(whole(stored, -1));
                    case "b" -> stored.equals("1") || stored.equals("true") ? "TRUE" : "FALSE";
                    case "d" -> NumberStyle.toMilliseconds(stored);
                    default -> stored;
                };
        if (!text.isEmpty()) {
            cells.add(new Cell(column, numeric || type.equals("d") ? Cells.Kind.TYPED : Cells.Kind.TEXT, text));
        }
    }

    private static int columnAfter(int previous, String address) throws Damaged {
        int fromOne = 0;
        for (int i = 0; i < address.length() && address.charAt(i) >= 'A' && fromOne <= LAST_COLUMN; i++) {
            fromOne = fromOne * LETTERS + Character.toUpperCase(address.charAt(i)) - 'A' + 1;
        }
        int column = fromOne == 0 ? previous + 1 : fromOne - 1;
        if (column <= previous || column >= LAST_COLUMN) {
            throw new Damaged("the cell " + address + " is out of place");
        }
        return column;
    }

    private static int whole(String text, int otherwise) throws Damaged {
        try {
            return text.isEmpty() ? otherwise : Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw new Damaged(e);
        }
    }

    @Override
    public void close() throws IOException {
        xml.close();
    }
}
