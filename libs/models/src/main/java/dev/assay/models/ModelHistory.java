package dev.assay.models;

import dev.assay.api.registry.Model;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.Scope;
import dev.assay.engine.Select;
import dev.assay.engine.duckdb.DuckTypes;
import dev.assay.engine.duckdb.Sql;
import dev.assay.tables.PersonalTables;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The history of a model is a model of its own, downstream of it, whose build also reads its own last version. It
 * compares whole rows: the model's key is unique, so a row that is no longer there is a version that has ended. A
 * build over the same rows therefore changes nothing, however often it runs.
 */
public final class ModelHistory {
    private static final String MARK = "assay.history";
    private static final String SUFFIX = "_history";
    private static final List<String> ORIGIN = List.of(ColumnNames.BATCH_ID, ColumnNames.ROW);
    private static final int MOST_DIGITS = 38;

    private static final String MERGE = """
            WITH present AS (SELECT %1$s FROM %2$s),
                 past AS (SELECT %3$s FROM %4$s),
                 opened AS (FROM past WHERE _valid_to IS NULL)
            FROM past WHERE _valid_to IS NOT NULL
            UNION ALL SELECT assay_old.* FROM opened assay_old SEMI JOIN present assay_new ON %5$s
            UNION ALL SELECT assay_old.* REPLACE (%6$s AS _valid_to) FROM opened assay_old ANTI JOIN present assay_new ON %5$s
            UNION ALL SELECT assay_new.*, %6$s, NULL FROM present assay_new ANTI JOIN opened assay_old ON %5$s
            """;

    private record Kept(String name, Type type) {}

    private ModelHistory() {}

    /** Empty if the model's name leaves no room. */
    public static Optional<TableName> tableOf(TableName model) {
        return TableName.of(model.layer().label(), model.name() + SUFFIX);
    }

    public static boolean hasItsName(TableName table) {
        return table.name().endsWith(SUFFIX);
    }

    /** What stands for it wherever there are no stored rows: in a plan, in lineage and in a test. */
    public static String sqlOf(TableName model) {
        return """
                -- The columns of the history of %s. Its builds keep the earlier versions too.
                SELECT *, TIMESTAMPTZ '1970-01-01 00:00:00+00' AS _valid_from, NULL::TIMESTAMPTZ AS _valid_to
                FROM %s.%s
                """.formatted(model, model.layer().label(), Sql.name(model.name()));
    }

    static boolean is(Model model) {
        return model.overlay().historyOf() != null;
    }

    static boolean is(TableVersion table) {
        return table.property(MARK).isPresent();
    }

    /** A table that was removed with its data kept may be met by another kind of model under its name. */
    static void requireSameKind(Model model, Optional<TableVersion> stored) {
        if (stored.filter(table -> is(table) != is(model)).isPresent()) {
            throw new AssayException(
                    ErrorCode.SQL_NOT_ALLOWED,
                    "%1$s still has the rows of %2$s, which this would replace. Choose another name, or delete them with `assay remove model %1$s --purge`."
                            .formatted(
                                    model.table(),
                                    is(model) ? "a model that was removed" : "a history that was switched off"));
        }
    }

    /** @param last the history so far */
    static void stage(
            Engine engine,
            TableVersion model,
            Optional<TableVersion> last,
            TableTransaction transaction,
            Cancellation cancellation) {
        PlannedFiles past = last.map(TableVersion::files).orElseGet(() -> PlannedFiles.none(model.schema()));
        List<Kept> values = columns(model, past.schema());
        List<Kept> all = Stream.concat(
                        values.stream(),
                        Stream.of(ColumnNames.VALID_FROM, ColumnNames.VALID_TO)
                                .map(name -> new Kept(name, Types.TimestampType.withZone())))
                .toList();
        String same = values.stream()
                .map(Kept::name)
                // Where a row came from is none of its values.
                .filter(name -> !ORIGIN.contains(name))
                .map(name -> "assay_old.%1$s IS NOT DISTINCT FROM assay_new.%1$s".formatted(Sql.name(name)))
                .collect(Collectors.joining(" AND "));
        TableName now = new TableName(model.name().layer(), "assay_present");
        TableName before = new TableName(model.name().layer(), "assay_past");
        String sql = MERGE.formatted(
                select(values, model.schema()),
                now,
                select(all, past.schema()),
                before,
                same,
                "TIMESTAMPTZ '" + timeAfter(last) + "'");
        engine.stageModel(
                new Select(
                        sql,
                        Scope.of(Map.of(now, model.files(), before, past)),
                        PersonalTables.isMarked(model),
                        result -> result),
                transaction,
                cancellation);
        transaction.replaceAllRows();
        transaction.setProperty(MARK, "true");
    }

    /** Now, unless a clock has run ahead. */
    private static Instant timeAfter(Optional<TableVersion> last) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        return last.flatMap(TableVersion::publishedAt)
                .map(time -> time.plusMillis(1))
                .filter(now::isBefore)
                .orElse(now);
    }

    /** The model's, and then those that it has dropped. */
    private static List<Kept> columns(TableVersion model, Schema past) {
        List<Kept> columns = new ArrayList<>();
        for (NestedField field : model.schema().columns()) {
            Type old = fieldOf(past, field.name()).orElse(field).type();
            columns.add(new Kept(
                    field.name(),
                    holdingBoth(old, field.type())
                            .orElseThrow(() -> new AssayException(
                                    ErrorCode.SQL_INVALID,
                                    "%s of %s is a %s now and a %s in its history, and no type holds both exactly. CAST it to %4$s, or give the column a new name."
                                            .formatted(
                                                    field.name(),
                                                    model.name(),
                                                    DuckTypes.of(field.type()),
                                                    DuckTypes.of(old))))));
        }
        past.columns().stream()
                .filter(field -> fieldOf(model.schema(), field.name()).isEmpty()
                        && !List.of(ColumnNames.VALID_FROM, ColumnNames.VALID_TO)
                                .contains(field.name()))
                .forEach(field -> columns.add(new Kept(field.name(), field.type())));
        return columns;
    }

    private static Optional<Type> holdingBoth(Type one, Type other) {
        if (DuckTypes.of(one).equals(DuckTypes.of(other)) || widens(other, one)) {
            return Optional.of(one);
        }
        if (widens(one, other)) {
            return Optional.of(other);
        }
        return asDecimal(one)
                .flatMap(first -> asDecimal(other).flatMap(second -> {
                    int scale = Math.max(first.scale(), second.scale());
                    int digits =
                            scale + Math.max(first.precision() - first.scale(), second.precision() - second.scale());
                    return digits > MOST_DIGITS ? Optional.empty() : Optional.of(Types.DecimalType.of(digits, scale));
                }));
    }

    private static boolean widens(Type from, Type to) {
        return to.isPrimitiveType() && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType());
    }

    private static Optional<Types.DecimalType> asDecimal(Type type) {
        return switch (type.typeId()) {
            case INTEGER -> Optional.of(Types.DecimalType.of(10, 0));
            case LONG -> Optional.of(Types.DecimalType.of(19, 0));
            case DECIMAL -> Optional.of((Types.DecimalType) type);
            default -> Optional.empty();
        };
    }

    private static String select(List<Kept> columns, Schema from) {
        return columns.stream()
                .map(column -> "CAST(%s AS %s) AS %s"
                        .formatted(
                                fieldOf(from, column.name())
                                        .map(field -> Sql.name(field.name()))
                                        .orElse("NULL"),
                                DuckTypes.of(column.type()),
                                Sql.name(column.name())))
                .collect(Collectors.joining(", "));
    }

    private static Optional<NestedField> fieldOf(Schema schema, String name) {
        return Optional.ofNullable(schema.asStruct().caseInsensitiveField(name));
    }
}
