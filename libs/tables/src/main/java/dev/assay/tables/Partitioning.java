package dev.assay.tables;

import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.PartitionTerm;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Labelled;
import dev.assay.core.Suggestions;
import dev.assay.core.TableName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** How a table's rows are divided among its files: Iceberg's partition spec, in the terms of a contract. */
public final class Partitioning {
    /** The key of a date or a timestamp that DuckDB has and Iceberg lacks. */
    public static final String INFINITE = "infinite";

    /** This many partitions, with so few rows each, can only be a mistake, and would fill the disk with files. */
    private static final int MANY_PARTITIONS = 10_000;

    private static final int FEW_ROWS = 10;

    private final PartitionSpec spec;
    private final List<Field> fields;

    public record Field(PartitionTerm term, NestedField source) {
        /** Refuses a term whose column the schema lacks, or has with a type that does not fit. */
        public static Field of(PartitionTerm term, Schema schema) {
            NestedField source = column(term, schema)
                    .orElseThrow(() -> new AssayException(
                            ErrorCode.CONTRACT_INVALID,
                            "partitionBy names " + term.column() + ", which the result lacks."
                                    + Suggestions.didYouMean(term.column(), Layouts.cells(schema))));
            if (!fits(term, schema)) {
                throw new AssayException(
                        ErrorCode.CONTRACT_INVALID, term.misfit(source.type().toString()));
            }
            return new Field(term.on(source.name()), source);
        }

        /** Iceberg's own hash, from the key that a value has under identity to the key of its bucket. */
        public UnaryOperator<String> buckets() {
            Function<Object, Integer> bucket = Transforms.bucket(term.width()).bind(source.type());
            return key -> source.type().typeId() != Type.TypeID.STRING && key.equals(INFINITE)
                    ? key
                    : bucket.apply(value(source.type(), key)).toString();
        }
    }

    Partitioning(PartitionSpec spec) {
        this.spec = spec;
        this.fields = spec.fields().stream().map(field -> fieldOf(field, spec)).toList();
    }

    public List<Field> fields() {
        return fields;
    }

    public List<PartitionTerm> terms() {
        return fields.stream().map(Field::term).toList();
    }

    public boolean isPartitioned() {
        return !fields.isEmpty();
    }

    /** Before these rows are written. */
    public void requireFewEnough(TableName table, long partitions, long rows) {
        if (partitions > MANY_PARTITIONS && rows < partitions * FEW_ROWS) {
            throw new AssayException(
                    ErrorCode.CONTRACT_INVALID,
                    "partitionBy %s would spread %s rows of %s over %s partitions, each a file. Apply a version of the contract with a coarser one, such as month(c) or bucket(16, c)."
                            .formatted(terms(), rows, table, partitions));
        }
    }

    /** Whether these terms ask for no other partitioning. */
    public boolean is(List<PartitionTerm> wanted) {
        return wanted.stream().allMatch(term -> fits(term, spec.schema()))
                && fields.equals(wanted.stream()
                        .map(term -> Field.of(term, spec.schema()))
                        .toList());
    }

    /** For a person, in the order of their values: {@code month(sold_at)=2026-05/region=north}. */
    public List<String> labels(Collection<Partition> partitions) {
        Comparator<StructLike> order = Comparators.forType(spec.partitionType());
        return partitions.stream()
                .map(this::values)
                .sorted(order)
                .map(values -> IntStream.range(0, fields.size())
                        .mapToObj(i -> fields.get(i).term() + "=" + label(i, values))
                        .collect(Collectors.joining("/")))
                .toList();
    }

    PartitionSpec spec() {
        return spec;
    }

    /** As a manifest holds them. */
    StructLike values(Partition partition) {
        PartitionData values = new PartitionData(spec.partitionType());
        for (int i = 0; i < fields.size(); i++) {
            String key = partition.keys().get(i);
            Field field = fields.get(i);
            if (INFINITE.equals(key) && field.source().type().typeId() != Type.TypeID.STRING) {
                throw new AssayException(
                        ErrorCode.SQL_INVALID,
                        field.term().column() + " is infinity in some row, and no partition holds that."
                                + " Give such rows NULL or a real date.");
            }
            values.set(i, key == null ? null : value(values.getType(i), key));
        }
        return values;
    }

    static boolean fits(PartitionTerm term, Schema schema) {
        return column(term, schema)
                .flatMap(source -> contractType(source.type()))
                .filter(term::fits)
                .isPresent();
    }

    private String label(int index, StructLike values) {
        Object value = values.get(index, Object.class);
        String transform = spec.fields().get(index).transform().toString();
        return value == null ? "NULL" : humanly(Transforms.fromString(transform), fields.get(index), value);
    }

    @SuppressWarnings("unchecked")
    private static <T> String humanly(
            org.apache.iceberg.transforms.Transform<?, T> transform, Field field, Object value) {
        return transform.toHumanString(transform.getResultType(field.source().type()), (T) value);
    }

    private static Optional<NestedField> column(PartitionTerm term, Schema schema) {
        return schema.columns().stream()
                .filter(column -> column.name().equalsIgnoreCase(term.column()))
                .findFirst();
    }

    /** Iceberg spells a transform as {@code day} or {@code bucket[4]}. */
    private static Field fieldOf(PartitionField field, PartitionSpec spec) {
        List<String> parts = List.of(field.transform().toString().split("[\\[\\]]", -1));
        NestedField source = spec.schema().findField(field.sourceId());
        return new Field(
                new PartitionTerm(
                        Labelled.find(PartitionTerm.Transform.class, parts.get(0))
                                .orElseThrow(),
                        parts.size() > 1 ? Integer.parseInt(parts.get(1)) : 0,
                        source.name()),
                source);
    }

    /** Truncating the least integer overflows, and Iceberg lets it wrap. */
    private static Object value(Type type, String key) {
        return switch (type.typeId()) {
            case STRING -> key;
            case BOOLEAN -> Boolean.valueOf(key);
            case INTEGER, DATE -> Integer.valueOf((int) Long.parseLong(key));
            case DECIMAL -> new BigDecimal(new BigInteger(key), ((Types.DecimalType) type).scale());
            default -> Long.valueOf(new BigInteger(key).longValue());
        };
    }

    private static Optional<ColumnType> contractType(Type type) {
        return Optional.ofNullable(
                switch (type.typeId()) {
                    case STRING -> ColumnType.Scalar.TEXT;
                    case INTEGER, LONG -> ColumnType.Scalar.INTEGER;
                    case BOOLEAN -> ColumnType.Scalar.BOOLEAN;
                    case DATE -> ColumnType.Scalar.DATE;
                    case TIMESTAMP -> ColumnType.Scalar.TIMESTAMP;
                    case DECIMAL ->
                        new ColumnType.Decimal(
                                ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
                    default -> null;
                });
    }
}
