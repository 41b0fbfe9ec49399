package dev.assay.tables;

import dev.assay.contracts.model.Dataset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * What a contract says in words of a table and of its columns. A table has them where other engines look: in its
 * property {@code comment}, and in its columns' docs.
 *
 * @param columns by their names in lower case
 */
public record Descriptions(@Nullable String table, Map<String, String> columns) {
    public static final Descriptions NONE = new Descriptions(null, Map.of());

    private static final String COMMENT = "comment";

    public static Descriptions of(Dataset contract) {
        Map<String, String> columns = new HashMap<>();
        contract.columns()
                .forEach(column -> Optional.ofNullable(column.wording().description())
                        .ifPresent(text -> columns.put(key(column.name()), SealedColumns.unlikeTheMark(text))));
        return new Descriptions(contract.wording().description(), columns);
    }

    public static Descriptions of(TableVersion table) {
        return new Descriptions(table.property(COMMENT).orElse(null), docsOf(table.schema()));
    }

    public Optional<String> ofColumn(String name) {
        return Optional.ofNullable(columns.get(key(name)));
    }

    /** Whether rows of the one are rows of the other. Iceberg's own comparison sees the docs too. */
    public static boolean sameColumns(Schema one, Schema other) {
        return NONE.on(one).sameSchema(NONE.on(other));
    }

    /** The wanted columns, with what the present ones of their names say. */
    static Schema kept(Schema present, Schema wanted) {
        return new Descriptions(null, docsOf(present)).on(wanted);
    }

    /** The same metadata if it has them already. */
    TableMetadata on(TableMetadata metadata) {
        Schema described = on(metadata.schema());
        if (described.sameSchema(metadata.schema())
                && Objects.equals(table, metadata.properties().get(COMMENT))) {
            return metadata;
        }
        TableMetadata.Builder next =
                TableMetadata.buildFrom(metadata).setCurrentSchema(described, metadata.lastColumnId());
        return (table == null ? next.removeProperties(Set.of(COMMENT)) : next.setProperties(Map.of(COMMENT, table)))
                .build();
    }

    private Schema on(Schema schema) {
        return new Schema(schema.columns().stream()
                .map(field -> SealedColumns.isSealed(field)
                        ? field
                        : NestedField.from(field)
                                .withDoc(columns.get(key(field.name())))
                                .build())
                .toList());
    }

    private static Map<String, String> docsOf(Schema schema) {
        return schema.columns().stream()
                .filter(field -> field.doc() != null && !SealedColumns.isSealed(field))
                .collect(Collectors.toMap(field -> key(field.name()), NestedField::doc, (first, other) -> first));
    }

    private static String key(String column) {
        return column.toLowerCase(Locale.ROOT);
    }
}
