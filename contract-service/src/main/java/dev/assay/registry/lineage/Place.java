package dev.assay.registry.lineage;

import dev.assay.core.TableName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A column of a table, or a field within one.
 *
 * @param path empty for the table's rows
 */
public record Place(TableName table, List<String> path) {

    static Place rowsOf(TableName table) {
        return new Place(table, List.of());
    }

    /** What a dotted path names, in any letter case. A name may have dots of its own, and a list's item has no name. */
    public static Optional<Place> find(TableName table, Schema schema, String dotted) {
        return pathIn(schema.asStruct(), dotted).map(path -> new Place(table, path));
    }

    boolean isRows() {
        return path.isEmpty();
    }

    String dotted() {
        return String.join(".", path);
    }

    /** This place's field of that path, if it has one; else the whole of it. */
    Place narrowed(List<String> fields, Schema schema) {
        return fields.isEmpty()
                ? this
                : find(table, schema, dotted() + "." + String.join(".", fields)).orElse(this);
    }

    private static Optional<List<String>> pathIn(Type type, String dotted) {
        if (type.isListType()) {
            return pathIn(type.asListType().elementType(), dotted);
        }
        List<NestedField> fields = type.isStructType() ? type.asStructType().fields() : List.of();
        return fields.stream()
                .filter(field -> field.name().equalsIgnoreCase(dotted))
                .findFirst()
                .map(field -> List.of(field.name()))
                .or(() -> fields.stream()
                        .flatMap(field -> pathBelow(field, dotted).stream())
                        .findFirst());
    }

    private static Optional<List<String>> pathBelow(NestedField field, String dotted) {
        String prefix = field.name() + ".";
        return !dotted.regionMatches(true, 0, prefix, 0, prefix.length())
                ? Optional.empty()
                : pathIn(field.type(), dotted.substring(prefix.length()))
                        .map(rest -> Stream.concat(Stream.of(field.name()), rest.stream())
                                .toList());
    }

    @Override
    public String toString() {
        return isRows() ? table.toString() : table + "." + dotted();
    }
}
