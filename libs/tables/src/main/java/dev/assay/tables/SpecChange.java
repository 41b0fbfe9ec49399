package dev.assay.tables;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.contracts.model.PartitionTerm;
import dev.assay.core.Json;
import java.util.List;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;

/** Gives a table's metadata the partitioning that is wanted. */
final class SpecChange {
    private SpecChange() {}

    /** Iceberg lets no column go while the table is partitioned by it, so this comes before a change of schema. */
    static TableMetadata clear(TableMetadata table) {
        return apply(table, List.of());
    }

    static TableMetadata apply(TableMetadata table, List<PartitionTerm> terms) {
        if (new Partitioning(table.spec()).is(terms)) {
            return table;
        }
        return TableMetadata.buildFrom(table)
                .setDefaultPartitionSpec(specOf(table, terms))
                .build();
    }

    /** Through JSON, since Iceberg's builder would number the fields from the start. */
    private static PartitionSpec specOf(TableMetadata table, List<PartitionTerm> terms) {
        Schema schema = table.schema();
        ObjectNode spec = Json.MAPPER.createObjectNode().put("spec-id", 0);
        ArrayNode fields = spec.putArray("fields");
        int lastId = table.lastAssignedPartitionId();
        for (PartitionTerm term : terms) {
            int sourceId = Partitioning.Field.of(term, schema).source().fieldId();
            String kind = term.transform().label();
            String transform = term.transform().hasWidth() ? kind + "[" + term.width() + "]" : kind;
            PartitionField earlier = table.specs().stream()
                    .flatMap(old -> old.fields().stream())
                    .filter(old -> old.sourceId() == sourceId
                            && old.transform().toString().equals(transform))
                    .findFirst()
                    .orElse(null);
            int id = earlier == null ? ++lastId : earlier.fieldId();
            // Old specs stay for good, and Iceberg cannot load a table in which a later column has a field's name.
            String name = term.column().replaceAll("\\W", "_") + "_" + kind + "_" + id;
            fields.addObject()
                    .put("name", earlier == null ? name : earlier.name())
                    .put("transform", transform)
                    .put("source-id", sourceId)
                    .put("field-id", id);
        }
        return PartitionSpecParser.fromJson(schema, spec);
    }
}
