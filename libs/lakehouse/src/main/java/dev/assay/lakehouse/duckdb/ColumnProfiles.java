package dev.assay.lakehouse.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.ContractDraft.Field;
import dev.assay.core.Cancellation;
import dev.assay.core.ColumnNames;
import dev.assay.lakehouse.engine.EngineSettings;
import dev.assay.lakehouse.tables.Layouts;
import dev.assay.lakehouse.tables.PlannedFiles;
import dev.assay.lakehouse.values.ValueReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Proposes a type for each column of a bronze table: the narrowest that holds every cell and changes none. */
public final class ColumnProfiles {
    /** A leading zero or plus marks a code or a telephone number, which a number would lose. */
    private static final String NUMBER = "-?(?:0|[1-9][0-9]*)(?:\\.[0-9]+)?";

    private static final int ROOMY_PRECISION = 18;
    private static final int GREATEST_PRECISION = 38;
    private static final List<Scalar> OTHER_TYPES = List.of(Scalar.BOOLEAN, Scalar.DATE, Scalar.TIMESTAMP, Scalar.TIME);

    private final Session session;

    private record Profile(
            long rows, long present, long distinct, boolean numbers, int whole, int scale, boolean words) {}

    private ColumnProfiles(Session session) {
        this.session = session;
    }

    public static List<Field> of(EngineSettings settings, PlannedFiles bronze) {
        try (Session session = Session.open(settings, new Cancellation()).unordered()) {
            List<ValueReader> readers = OTHER_TYPES.stream()
                    .map(type -> ValueReader.of(column(type)))
                    .toList();
            ValueSql.defineReaders(session, readers);
            session.run("CREATE VIEW cells AS FROM " + ParquetSql.scan(bronze) + " WHERE _raw IS NULL");
            ColumnProfiles profiles = new ColumnProfiles(session);
            List<Field> fields = new ArrayList<>();
            for (String name : Layouts.cells(bronze.schema())) {
                fields.add(profiles.field(name, fields.isEmpty()));
            }
            return fields;
        }
    }

    /** Only a first column that is named like an identifier is taken for the key: a wrong key would drop rows. */
    private Field field(String name, boolean first) {
        session.run("CREATE OR REPLACE VIEW texts AS SELECT nullif(trim(%s, %s), '') AS t FROM cells"
                .formatted(Sql.name(name), Sql.text(ValueReader.PADDING)));
        Profile profile = session.list(
                        """
                        SELECT count(*), count(t), count(DISTINCT t), bool_and(regexp_full_match(t, %s)),
                               max(length(ltrim(split_part(t, '.', 1), '-'))), max(length(split_part(t, '.', 2))),
                               min(length(t)) > 1
                        FROM texts
                        """.formatted(Sql.text(NUMBER)),
                        row -> new Profile(
                                row.getLong(1),
                                row.getLong(2),
                                row.getLong(3),
                                row.getBoolean(4),
                                row.getInt(5),
                                row.getInt(6),
                                row.getBoolean(7)))
                .get(0);
        ColumnType type = type(profile);
        boolean required = profile.rows() > 0 && profile.present() == profile.rows();
        boolean key = first
                && required
                && profile.distinct() == profile.rows()
                && ColumnNames.matchKey(name).matches("(.*_)?(id|key|code|sku|uuid)")
                && (type == Scalar.TEXT || type == Scalar.INTEGER);
        return new Field(name, type, required, key);
    }

    private ColumnType type(Profile profile) {
        int digits = profile.whole() + profile.scale();
        if (profile.present() == 0) {
            return Scalar.TEXT;
        }
        if (profile.numbers() && profile.scale() == 0) {
            return digits <= ROOMY_PRECISION ? Scalar.INTEGER : Scalar.TEXT;
        }
        if (profile.numbers() && digits <= GREATEST_PRECISION) {
            return new ColumnType.Decimal(
                    digits <= ROOMY_PRECISION - 2 ? ROOMY_PRECISION : GREATEST_PRECISION, profile.scale());
        }
        // Single letters such as F and T are codes as often as they are booleans.
        return (profile.words() ? OTHER_TYPES.stream() : Stream.<Scalar>empty())
                .filter(this::holdsEveryCell)
                .findFirst()
                .orElse(Scalar.TEXT);
    }

    private boolean holdsEveryCell(Scalar type) {
        String value = ValueSql.value(column(type), OTHER_TYPES.indexOf(type), "t");
        return session.count("SELECT count(*) FROM (FROM texts WHERE t IS NOT NULL AND " + value + " IS NULL LIMIT 1)")
                == 0;
    }

    private static Column column(Scalar type) {
        return Column.of("t", type, false);
    }
}
