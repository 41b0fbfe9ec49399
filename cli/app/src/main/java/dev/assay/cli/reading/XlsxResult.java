package dev.assay.cli.reading;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.api.query.TableColumn;
import dev.assay.cli.reading.ResultRows.Cell;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Writes a query's rows as one sheet of an Excel workbook. What Excel would round or misread is written as text. */
final class XlsxResult {
    private static final int MOST_ROWS = 1_048_575;
    private static final int MOST_COLUMNS = 16_384;
    private static final int MOST_CHARACTERS = 32_767;
    private static final int MOST_DIGITS = 15;
    private static final int LARGEST_EXPONENT = 307;
    private static final int ROWS_IN_MEMORY = 1000;
    private static final double MILLIS_PER_DAY = 86_400_000;

    /** Excel counts a 29 February 1900, so its days are right only from March of that year. */
    private static final LocalDateTime FIRST_DAY = LocalDate.of(1900, 3, 1).atStartOfDay();

    private static final LocalDateTime DAY_ZERO = LocalDate.of(1899, 12, 30).atStartOfDay();

    /** As DuckDB prints a date or a timestamp in UTC, if it has no more than Excel's milliseconds. */
    private static final Pattern TIME =
            Pattern.compile("([0-9]{4}-[0-9]{2}-[0-9]{2})(?: ([0-9:]{8}(\\.[0-9]{1,3})?)(?:\\+00)?)?");

    /** What XML cannot hold or would change, and an underscore that would be read as the start of an escape. */
    private static final Pattern ESCAPED =
            Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4})");

    private final Worksheet sheet;
    private final List<TableColumn> columns;

    private XlsxResult(Worksheet sheet, List<TableColumn> columns) {
        this.sheet = sheet;
        this.columns = columns;
    }

    static void write(InputStream reply, OutputStream out) throws IOException {
        try (ResultRows rows = new ResultRows(reply)) {
            if (rows.columns().size() > MOST_COLUMNS) {
                throw tooLarge("The result has more than Excel's " + count(MOST_COLUMNS, "column"));
            }
            Workbook book = new Workbook(out, "Assay", null);
            new XlsxResult(book.newWorksheet("result"), rows.columns()).fill(rows);
            book.finish();
        }
    }

    private void fill(ResultRows rows) throws IOException {
        sheet.freezePane(0, 1);
        for (int column = 0; column < columns.size(); column++) {
            text(0, column, columns.get(column).name());
            sheet.style(0, column).bold().set();
        }
        for (int row = 1; rows.advance(); row++) {
            if (row > MOST_ROWS) {
                throw tooLarge(
                        "The result has more than the " + count(MOST_ROWS, "row") + " that Excel holds below a header");
            }
            List<Cell> cells = rows.cells();
            for (int column = 0; column < cells.size(); column++) {
                String value = cells.get(column).text();
                if (value != null) {
                    cell(row, column, value);
                }
            }
            if (row % ROWS_IN_MEMORY == 0) {
                sheet.flush();
            }
        }
    }

    private void cell(int row, int column, String value) {
        TableColumn of = columns.get(column);
        if (of.type().equals("BOOLEAN")) {
            sheet.value(row, column, Boolean.valueOf(value));
        } else if (of.numeric() && isExact(value, of.type())) {
            sheet.value(row, column, new BigDecimal(value));
        } else if (!of.type().matches("DATE|TIMESTAMP.*") || !time(row, column, value)) {
            text(row, column, value);
        }
    }

    private static boolean isExact(String value, String type) {
        if (!value.matches("-?[0-9].*")) {
            return false;
        }
        BigDecimal number = new BigDecimal(value).stripTrailingZeros();
        int wholeDigits = number.precision() - number.scale();
        return number.precision() <= MOST_DIGITS
                && (type.matches("FLOAT|DOUBLE")
                        ? Math.abs(wholeDigits) < LARGEST_EXPONENT
                        : wholeDigits <= MOST_DIGITS);
    }

    /** False, with nothing written, if Excel has no such time. */
    private boolean time(int row, int column, String value) {
        Matcher parts = TIME.matcher(value);
        if (!parts.matches()) {
            return false;
        }
        LocalDateTime time =
                LocalDateTime.parse(parts.group(1) + "T" + Objects.requireNonNullElse(parts.group(2), "00:00"));
        if (time.isBefore(FIRST_DAY)) {
            return false;
        }
        String format =
                "yyyy-mm-dd" + (parts.group(2) == null ? "" : " hh:mm:ss") + (parts.group(3) == null ? "" : ".000");
        sheet.value(row, column, Duration.between(DAY_ZERO, time).toMillis() / MILLIS_PER_DAY);
        sheet.style(row, column).format(format).set();
        // A date that does not fit its column shows as ####.
        sheet.width(column, parts.group(2) == null ? 12 : 24);
        return true;
    }

    private void text(int row, int column, String value) {
        if (value.length() > MOST_CHARACTERS) {
            throw tooLarge("In row %s, %s has more than the %s that a cell of Excel holds"
                    .formatted(count(row), columns.get(column).name(), count(MOST_CHARACTERS, "character")));
        }
        sheet.value(
                row,
                column,
                ESCAPED.matcher(value)
                        .replaceAll(
                                found -> "_x%04X_".formatted((int) found.group().charAt(0))));
    }

    private static AssayException tooLarge(String what) {
        return new AssayException(
                ErrorCode.TOO_LARGE, what + ", so nothing was written. Select less, or use Parquet or CSV.");
    }
}
