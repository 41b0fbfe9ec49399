package dev.assay.core;

import java.util.regex.Pattern;

/**
 * Keeps a spreadsheet from running a cell of text, by a leading apostrophe. Text that already looks guarded gets
 * another, so that {@link #unguard} gives back exactly what was guarded.
 */
public final class FormulaGuard {
    /** Spreadsheets in East Asian locales take the full-width signs too. */
    private static final Pattern FORMULA = Pattern.compile("'*+ *+[=+\\-@\t\r\n＝＋－＠]");

    /** Bronze and the quarantine hold numbers as text. */
    private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-[0-9.,]*[0-9]([eE][+-]?[0-9]+)?");

    private FormulaGuard() {}

    public static String guard(String text) {
        return needsGuard(text) ? "'" + text : text;
    }

    /** A cell that has no guard, or whose guard a spreadsheet has dropped, stays as it is. */
    public static String unguard(String cell) {
        return cell.startsWith("'") && needsGuard(cell.substring(1)) ? cell.substring(1) : cell;
    }

    private static boolean needsGuard(String text) {
        return FORMULA.matcher(text).lookingAt()
                && !NEGATIVE_NUMBER.matcher(text).matches();
    }
}
