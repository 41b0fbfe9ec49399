package dev.assay.engine.duckdb;

import dev.assay.contracts.model.PartitionTerm;
import dev.assay.contracts.model.PartitionTerm.Transform;
import dev.assay.tables.Partition;
import dev.assay.tables.Partitioning;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Iceberg's partition transforms in SQL. A row's keys, {@code k0}, {@code k1} and so on, are a {@link Partition}'s. */
final class PartitionSql {
    private static final long MICROS_PER_HOUR = 3_600_000_000L;

    private final List<Partitioning.Field> fields;
    private final List<String> keys;

    /** The keys are of the columns of a relation called {@code r}. */
    PartitionSql(Session session, Partitioning partitioning) {
        this.fields = partitioning.fields();
        this.keys = fields.stream().map(field -> key(session, field)).toList();
    }

    String keys() {
        return each(", ", i -> keys.get(i) + " AS k" + i);
    }

    String keyNames() {
        return each(", ", i -> "k" + i);
    }

    /** From a row that begins with the keys. */
    Partition read(ResultSet row) throws SQLException {
        List<@Nullable String> values = new ArrayList<>();
        for (int i = 1; i <= fields.size(); i++) {
            values.add(row.getString(i));
        }
        return new Partition(values);
    }

    /** A condition on the keys by their names. */
    String is(Partition partition) {
        return each(" AND ", i -> "k" + i + " IS NOT DISTINCT FROM " + literal(partition, i));
    }

    private static String key(Session session, Partitioning.Field field) {
        PartitionTerm term = field.term();
        String value = column(field.source());
        Type.TypeID type = field.source().type().typeId();
        if (term.transform() == Transform.BUCKET) {
            String function = "assay_bucket_" + UUID.randomUUID().toString().replace("-", "");
            UnaryOperator<String> buckets = field.buckets();
            session.define(function, (key, unused) -> key == null ? null : buckets.apply(key));
            PartitionTerm identity = new PartitionTerm(Transform.IDENTITY, 0, term.column());
            return function + "(" + key(session, new Partitioning.Field(identity, field.source())) + ", 0)";
        }
        if (type == Type.TypeID.DATE || type == Type.TypeID.TIMESTAMP) {
            return "CASE WHEN isinf(%s) THEN %s ELSE CAST(%s AS VARCHAR) END"
                    .formatted(value, Sql.text(Partitioning.INFINITE), period(value, term.transform(), type));
        }
        boolean whole = term.transform() == Transform.IDENTITY;
        return switch (type) {
            // Through bytes, to shed a collation under which two values would be one.
            case STRING -> "decode(encode(" + (whole ? value : "left(" + value + ", " + term.width() + ")") + "))";
            case DECIMAL -> "CAST(CAST(replace(CAST(" + value + " AS VARCHAR), '.', '') AS HUGEINT) AS VARCHAR)";
            default -> "CAST(" + (whole ? value : roundedDown(value + "::HUGEINT", term.width())) + " AS VARCHAR)";
        };
    }

    private static String period(String value, Transform transform, Type.TypeID type) {
        boolean isDate = type == Type.TypeID.DATE;
        String micros = "epoch_us(" + value + ")";
        // The parts of an instant would go through ICU, which is slow.
        String local = isDate ? value : "make_timestamp(" + micros + ")";
        String days = "CAST(" + local + " AS DATE) - DATE '1970-01-01'";
        return switch (transform) {
            case YEAR -> "year(" + local + ") - 1970";
            case MONTH -> "(year(%1$s) - 1970) * 12 + month(%1$s) - 1".formatted(local);
            case DAY -> days;
            case HOUR -> roundedDown(micros, MICROS_PER_HOUR) + " // " + MICROS_PER_HOUR;
            default -> isDate ? days : micros;
        };
    }

    private static String roundedDown(String number, long step) {
        return "(%1$s - (%1$s %% %2$s + %2$s::BIGINT) %% %2$s)".formatted(number, step);
    }

    private static String column(NestedField column) {
        return typed("r." + Sql.name(column.name()), column);
    }

    private static String typed(String value, NestedField column) {
        return "CAST(" + value + " AS " + DuckTypes.of(column.type()) + ")";
    }

    private static String literal(Partition partition, int index) {
        String key = partition.keys().get(index);
        return key == null ? "NULL::VARCHAR" : Sql.text(key);
    }

    private String each(String separator, IntFunction<String> toSql) {
        return IntStream.range(0, fields.size()).mapToObj(toSql).collect(Collectors.joining(separator));
    }
}
