package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnInput;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Literals;
import dev.assay.formats.values.Fault;
import dev.assay.formats.values.Spellings;
import dev.assay.formats.values.ValueReader;
import dev.assay.tables.Layouts;
import java.util.List;
import java.util.Optional;

/**
 * Turns a column's text into its type. DuckDB's casts round and guess, so they see only the plainest forms of a value,
 * or what {@link ValueReader} has made of any other.
 */
final class ValueSql {

    /** PostgreSQL and Python write it as an offset. */
    private static final String UTC = "(?:Z|\\+00(?::00)?)";

    private static final String DAY = "(?:[1-9][0-9]{3})-[0-9]{2}-[0-9]{2}";
    private static final String CLOCK = "(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\\.[0-9]{1,6})?";

    private ValueSql() {}

    /**
     * @param slot of {@link CellReaders}
     * @param standard the cell, rewritten in standard notation where that is simple; NULL where it only looks so
     */
    record Reading(String slot, String standard) {}

    /** The cell once {@code nullValues}, {@code sourceValues} and {@link Spellings} are applied. */
    static String text(Column column, String cell, List<String> nullValues) {
        String text = mapped(column, cell, nullValues);
        Spellings spellings = Spellings.of(column);
        if (spellings.byFold().isEmpty()) {
            return text;
        }
        return "CASE WHEN %1$s IN (%2$s) THEN %1$s ELSE coalesce([%3$s][list_position([%4$s], lower(nfc_normalize(trim(%1$s, %5$s))))], %1$s) END"
                .formatted(
                        text,
                        Sql.texts(spellings.listed()),
                        Sql.texts(List.copyOf(spellings.byFold().values())),
                        Sql.texts(List.copyOf(spellings.byFold().keySet())),
                        Sql.text(ValueReader.PADDING));
    }

    static String mapped(Column column, String cell, List<String> nullValues) {
        ColumnInput input = column.input();
        if (nullValues.isEmpty() && input.sourceValues().isEmpty()) {
            return cell;
        }
        StringBuilder sql = new StringBuilder("CASE " + cell);
        input.sourceValues()
                .forEach(value -> sql.append(" WHEN " + Sql.text(value.from()) + " THEN " + Sql.text(value.to())));
        nullValues.forEach(value -> sql.append(" WHEN " + Sql.text(value) + " THEN NULL"));
        return sql + " ELSE " + cell + " END";
    }

    static String isMissing(Column column, String text) {
        return column.type() == Scalar.TEXT
                ? text + " IS NULL"
                : "coalesce(trim(%s, %s), '') = ''".formatted(text, Sql.text(ValueReader.PADDING));
    }

    /**
     * NULL where the text is missing and there is no default, or where it is not of the type. For a nested column it
     * is a struct of {@code value}, {@code mistyped} and {@code faults}.
     */
    static String value(Column column, Reading reading, String text) {
        String read = CellReaders.readSql(text, reading.slot());
        String canonical = column.type() == Scalar.TEXT
                ? text
                : "CASE WHEN %s THEN %s WHEN %s THEN %s END"
                        .formatted(
                                plainForm(column)
                                        .map(form ->
                                                "regexp_full_match(" + reading.standard() + ", " + Sql.text(form) + ")")
                                        .orElse("false"),
                                reading.standard(),
                                mayBeReadable(column, text),
                                read);
        String fallback = column.input().defaultValue();
        if (fallback != null) {
            canonical = "CASE WHEN %s THEN %s ELSE %s END"
                    .formatted(isMissing(column, text), Sql.text(ValueReader.literal(column, fallback)), canonical);
        }
        return cast(column.type(), canonical);
    }

    /** The offset of the {@link Fault} of a text that is not of the type. */
    static String fault(Column column, Reading reading, String text) {
        return Fault.of(column).size() == 1
                ? "0"
                : "CASE WHEN %s THEN %s ELSE 0 END"
                        .formatted(mayBeReadable(column, text), CellReaders.faultSql(text, reading.slot()));
    }

    /** A value that the contract names, such as a bound or a member of an enum. */
    static String literal(Column column, String text) {
        return cast(column.type(), Sql.text(ValueReader.literal(column, text)));
    }

    static boolean isNested(ColumnType type) {
        return !(type instanceof Scalar || type instanceof ColumnType.Decimal);
    }

    private static String cast(ColumnType type, String canonical) {
        String duckType = DuckTypes.of(Layouts.typeOf(type));
        if (isNested(type)) {
            return "CAST(CAST(%s AS JSON) AS STRUCT(value %s, mistyped VARCHAR[], faults INTEGER[]))"
                    .formatted(canonical, duckType);
        }
        // Casting to TIMESTAMPTZ directly goes through ICU's calendar, at twice the cost.
        return type == Scalar.TIMESTAMP
                ? "make_timestamptz(epoch_us(TRY_CAST(" + canonical + " AS TIMESTAMP)))"
                : "TRY_CAST(" + canonical + " AS " + duckType + ")";
    }

    /** The texts that DuckDB casts exactly as {@link ValueReader} reads them. */
    private static Optional<String> plainForm(Column column) {
        if (column.type() instanceof ColumnType.Decimal decimal) {
            return Optional.of(decimal.scale() == 0 ? "-?[0-9]+" : "-?[0-9]+(?:\\.[0-9]{1," + decimal.scale() + "})?");
        }
        if (isNested(column.type()) || column.input().format() != null) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch ((Scalar) column.type()) {
                    case INTEGER -> "-?[0-9]+";
                    // A double keeps any 15 digits. Zero is left out: its sign would survive here alone.
                    case DOUBLE -> "(?:-?[1-9][0-9]{0,6}|0)(?:\\.[0-9]{1,8})?";
                    case BOOLEAN -> "true|false|1|0";
                    case DATE -> DAY;
                    case TIME -> CLOCK;
                    case LOCAL_TIMESTAMP -> DAY + "[T ]" + CLOCK;
                    case TIMESTAMP -> DAY + "[T ]" + CLOCK + UTC + (isUtc(column.input()) ? "?" : "");
                    case TEXT, JSON -> null;
                });
    }

    /** A call into Java costs much for each vector, and most bad numbers and dates are words such as n/a. */
    private static String mayBeReadable(Column column, String text) {
        return Literals.isNumeric(column.type()) || Literals.isTemporal(column.type())
                ? "regexp_matches(" + text + ", '[0-9]')"
                : text + " IS NOT NULL";
    }

    private static boolean isUtc(ColumnInput input) {
        return input.defaultZone() == null;
    }
}
