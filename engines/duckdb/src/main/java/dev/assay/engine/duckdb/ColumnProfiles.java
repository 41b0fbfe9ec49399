package dev.assay.engine.duckdb;

import dev.assay.api.batches.FileFormat;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.ContractDraft.Field;
import dev.assay.core.Cancellation;
import dev.assay.core.ColumnNames;
import dev.assay.engine.EngineSettings;
import dev.assay.formats.values.Convention;
import dev.assay.formats.values.ValueReader;
import dev.assay.tables.Layouts;
import dev.assay.tables.PlannedFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;

/** Proposes a type for each column of a bronze table: the narrowest that holds every cell and changes none. */
public final class ColumnProfiles {
    /** A leading zero or plus marks a code or a telephone number, which a number would lose. */
    private static final String NUMBER =
            "-?(?:0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:[%s\u00a0\u202f'][0-9]{3})+)(?:[%s][0-9]+)?";

    private static final String WITH_EXPONENT = "-?(?:0|[1-9][0-9]*)(?:\\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?";

    private static final String SEEMS_A_DATE = "[0-9]{2}(?:[0-9]{2})?[-/.][0-9]{2}[-/.][0-9]{2}";

    /** With more decimals than this, numbers are measurements, and the next one may have more still. */
    private static final int MOST_DECIMALS_OF_AN_AMOUNT = 9;

    private static final List<Scalar> TRIED =
            List.of(Scalar.BOOLEAN, Scalar.DATE, Scalar.TIMESTAMP, Scalar.TIME, Scalar.DOUBLE);

    private final Session session;
    private final boolean typesItsNumbers;
    private final String typed;
    private final Map<String, Type> declared;
    private final AtomicReference<JsonShape> shape = new AtomicReference<>(new JsonShape(null));

    private boolean metDecimalComma;

    private ColumnProfiles(Session session, FileFormat format, boolean hasTypedCells, Map<String, Type> declared) {
        this.declared = declared;
        this.session = session;
        this.typesItsNumbers = format == FileFormat.JSON || format == FileFormat.PARQUET;
        this.typed = hasTypedCells ? "_typed" : "[]::VARCHAR[]";
        session.define(
                "assay_shape",
                (text, unused) ->
                        text != null && Objects.requireNonNull(shape.get()).add(text) ? "" : null);
    }

    /** @param parquet the file, if it is one: only that tells a map from an object */
    public static List<Field> of(
            EngineSettings settings,
            PlannedFiles bronze,
            FileFormat format,
            List<String> columns,
            Optional<Path> parquet)
            throws IOException {
        Map<String, Type> declared = parquet.isEmpty()
                ? Map.of()
                : new ParquetInput(settings, parquet.get(), new Cancellation()).nestedTypes();
        try (Session session = Session.open(settings, new Cancellation()).unordered()) {
            CellReaders.define(
                    session, TRIED.stream().map(ColumnProfiles::column).toList());
            session.run("CREATE VIEW cells AS FROM " + ParquetSql.scan(session, bronze) + " WHERE _raw IS NULL");
            ColumnProfiles profiles =
                    new ColumnProfiles(session, format, Layouts.hasTypedCells(bronze.schema()), declared);
            List<Field> fields = profiles.fields(columns);
            // Once a column has shown a decimal comma, 1.200 in the columns before it is a whole number too.
            return profiles.metDecimalComma ? profiles.fields(columns) : fields;
        }
    }

    private List<Field> fields(List<String> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> field(columns.get(i), i == 0))
                .toList();
    }

    /** Only a first column that is named like an identifier is taken for the key: a wrong key would drop rows. */
    private Field field(String name, boolean first) {
        session.run("""
                CREATE OR REPLACE VIEW texts AS
                SELECT nullif(trim(%s, %s), '') AS t, coalesce(list_contains(%s, %s), false) AS typed FROM cells
                """.formatted(Sql.name(name), Sql.text(ValueReader.PADDING), typed, Sql.text(name)));
        boolean hasValues = session.count("SELECT count(*) FROM (FROM texts WHERE t IS NOT NULL LIMIT 1)") > 0;
        ColumnType type = hasValues ? type(name) : Scalar.TEXT;
        boolean required = hasValues && session.count("SELECT count(*) - count(t) FROM texts") == 0;
        boolean key = first
                && required
                && ColumnNames.matchKey(name).matches("(.*_)?(id|key|code|sku|uuid)")
                && (type == Scalar.TEXT || type == Scalar.INTEGER)
                && session.count("SELECT count(*) - count(DISTINCT %s) FROM texts"
                                .formatted(type == Scalar.TEXT ? "t" : "regexp_replace(t, '[^-0-9]', '', 'g')"))
                        == 0;
        return new Field(name, type, required, key);
    }

    private ColumnType type(String name) {
        if (every("t[1] IN ('{', '[')")) {
            JsonShape json = new JsonShape(declared.get(name));
            shape.set(json);
            return every("assay_shape(t, 0) IS NOT NULL") ? json.type() : Scalar.TEXT;
        }
        boolean mayBeNumbers = !typesItsNumbers || every("typed");
        boolean byPoint = every(matches(NUMBER.formatted(",", ".")));
        if ((!byPoint || metDecimalComma)
                && every(matches(NUMBER.formatted(".", ",")) + " AND NOT (typed AND contains(t, '.'))")) {
            metDecimalComma |= mayBeNumbers;
            return mayBeNumbers ? number(',') : Scalar.TEXT;
        }
        if (byPoint) {
            return mayBeNumbers ? number('.') : Scalar.TEXT;
        }
        // 12e45 in a text file is a code as often as a number.
        if (mayBeNumbers
                && every(matches(WITH_EXPONENT) + " AND (typed OR " + matches("[^eE]*(?:[eE][-+].*)?") + ")")) {
            return holds(Scalar.DOUBLE, Convention.TYPED) ? Scalar.DOUBLE : Scalar.TEXT;
        }
        // Single letters such as F and T are codes as often as they are booleans.
        if (every("length(t) > 1") && holds(Scalar.BOOLEAN, Convention.OPEN)) {
            return Scalar.BOOLEAN;
        }
        return Stream.of(Scalar.DATE, Scalar.TIMESTAMP, Scalar.TIME)
                .filter(type -> holds(type, Convention.DAY_FIRST) || holds(type, Convention.MONTH_FIRST))
                .findFirst()
                .<ColumnType>map(type -> type)
                .orElseGet(this::seeming);
    }

    /** A type that will not hold, so that the draft's trial gives the reason and the setting. */
    private ColumnType seeming() {
        if (every(matches("-?(?:\\p{Sc} ?-?[0-9][0-9.,]*|[0-9][0-9.,]*[ \u00a0]?[\\p{Sc}%])"))) {
            return Scalar.DOUBLE;
        }
        if (every(matches(SEEMS_A_DATE))) {
            return Scalar.DATE;
        }
        return every(matches(SEEMS_A_DATE + "[T ][0-9]{1,2}:.*")) ? Scalar.TIMESTAMP : Scalar.TEXT;
    }

    private ColumnType number(char separator) {
        String digits = "SELECT max(length(regexp_replace(split_part(t, '%s', %s), '[^0-9]', '', 'g'))) FROM texts";
        int whole = (int) session.count(digits.formatted(separator, 1));
        int scale = (int) session.count(digits.formatted(separator, 2));
        Convention convention = separator == '.' ? Convention.DECIMAL_POINT : Convention.DECIMAL_COMMA;
        return scale > MOST_DECIMALS_OF_AN_AMOUNT && holds(Scalar.DOUBLE, convention)
                ? Scalar.DOUBLE
                : NumberTypes.holding(whole, scale).orElse(Scalar.TEXT);
    }

    private boolean holds(Scalar type, Convention convention) {
        ValueSql.Reading reading = new ValueSql.Reading(
                CellReaders.slot(TRIED.indexOf(type), convention),
                convention == Convention.DECIMAL_COMMA ? "NULL::VARCHAR" : "t");
        return every(ValueSql.value(column(type), reading, "t") + " IS NOT NULL");
    }

    private boolean every(String condition) {
        return session.count(
                        "SELECT count(*) FROM (FROM texts WHERE t IS NOT NULL AND NOT (" + condition + ") LIMIT 1)")
                == 0;
    }

    private static String matches(String pattern) {
        return "regexp_full_match(t, " + Sql.text(pattern) + ")";
    }

    private static Column column(Scalar type) {
        return Column.of("t", type, false);
    }
}
