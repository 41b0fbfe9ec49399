package dev.assay.tables;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** A sealed column says so in its field's doc, which other readers see too, and which stays true of an old schema. */
public final class SealedColumns {
    private static final String DOC = "Sealed by Assay";

    private SealedColumns() {}

    public static boolean isSealed(NestedField field) {
        return DOC.equals(field.doc());
    }

    public static boolean isSealed(Schema schema, String column) {
        return Optional.ofNullable(schema.asStruct().field(column))
                .filter(SealedColumns::isSealed)
                .isPresent();
    }

    public static boolean any(Schema schema) {
        return schema.columns().stream().anyMatch(SealedColumns::isSealed);
    }

    public static List<NestedField> of(Schema schema) {
        return schema.columns().stream().filter(SealedColumns::isSealed).toList();
    }

    public static Schema mark(Schema schema, Predicate<String> sealed) {
        return new Schema(schema.columns().stream()
                .map(field -> sealed.test(field.name())
                        ? NestedField.optional(field.fieldId(), field.name(), field.type(), DOC)
                        : field)
                .toList());
    }

    /** A description that happens to read so must not seal its column. */
    static String unlikeTheMark(String description) {
        return description.equals(DOC) ? description + "." : description;
    }
}
