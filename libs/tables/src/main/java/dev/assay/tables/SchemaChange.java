package dev.assay.tables;

import dev.assay.core.ColumnNames;
import dev.assay.core.Layer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/** Gives a table's metadata the schema that is wanted. */
final class SchemaChange {
    private SchemaChange() {}

    static TableMetadata create(Layer layer, Schema schema, String location) {
        Map<String, String> properties = new HashMap<>(TableUpgrade.PROPERTIES);
        properties.put(TableProperties.FORMAT_VERSION, "2");
        properties.put(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
        properties.put(TableProperties.MANIFEST_MIN_MERGE_COUNT, Integer.toString(RewriteDataFiles.MANIFESTS_TO_MERGE));
        if (layer == Layer.BRONZE || layer == Layer.QUARANTINE) {
            // Bounds of unchecked text prune nothing, and would copy cells into the manifests.
            properties.put(TableProperties.DEFAULT_WRITE_METRICS_MODE, "counts");
        } else {
            properties.put(TableProperties.DEFAULT_WRITE_METRICS_MODE, "truncate(32)");
        }
        if (!layer.holdsModels() && schema.findField(ColumnNames.BATCH_ID) != null) {
            properties.put(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + ColumnNames.BATCH_ID, "full");
        }
        return TableMetadata.newTableMetadata(schema, PartitionSpec.unpartitioned(), location, properties);
    }

    /** A new table, not partitioned, with the other's very columns, and as little in its manifests. */
    static TableMetadata like(TableMetadata other, String location) {
        Map<String, String> properties = new HashMap<>(other.properties());
        properties.keySet().removeIf(key -> key.startsWith("assay.") && !key.equals(PersonalTables.MARK));
        return TableMetadata.buildFromEmpty(other.formatVersion())
                .assignUUID()
                .setLocation(location)
                .setCurrentSchema(other.schema(), other.lastColumnId())
                .setDefaultPartitionSpec(PartitionSpec.unpartitioned())
                .setDefaultSortOrder(SortOrder.unsorted())
                .setProperties(properties)
                .build();
    }

    /** A column keeps its field id while its name stays and Iceberg can read the old type as the new. */
    static TableMetadata evolve(TableMetadata table, Schema wanted) {
        List<NestedField> kept = table.schema().columns().stream()
                .filter(old -> {
                    NestedField next = wanted.asStruct().field(old.name());
                    return next != null && readableAs(old.type(), next.type());
                })
                .toList();
        AtomicInteger lastId = new AtomicInteger(table.lastColumnId());
        Schema next = TypeUtil.assignFreshIds(
                Descriptions.kept(table.schema(), wanted), new Schema(kept), lastId::incrementAndGet);
        return next.sameSchema(table.schema())
                ? table
                : TableMetadata.buildFrom(table)
                        .setCurrentSchema(next, lastId.get())
                        .build();
    }

    private static boolean readableAs(Type old, Type next) {
        if (old.isPrimitiveType() && next.isPrimitiveType()) {
            return TypeUtil.isPromotionAllowed(old, next.asPrimitiveType());
        }
        return withoutIds(old).equals(withoutIds(next));
    }

    private static Type withoutIds(Type type) {
        return TypeUtil.assignFreshIds(type, new AtomicInteger()::incrementAndGet);
    }
}
