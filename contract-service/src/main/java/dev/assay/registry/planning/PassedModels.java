package dev.assay.registry.planning;

import dev.assay.core.Sha256;
import dev.assay.core.TableName;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;

/**
 * The shapes of the models that have passed their checks with no finding. Each is known by a hash of its SQL, its
 * contract and all that it reads, down to the datasets' columns, so a change upstream has it checked again.
 */
public final class PassedModels {
    private static final int REMEMBERED = 20_000;

    private final Map<String, Schema> shapes = new ConcurrentHashMap<>();

    /** For one state of the registry, and one thread. */
    final class In {
        private final Registry registry;
        private final Map<TableName, Optional<String>> hashes = new HashMap<>();

        /** @param datasets the shapes of their tables */
        In(Registry registry, Map<TableName, Schema> datasets) {
            this.registry = registry;
            datasets.forEach((table, shape) -> hashes.put(table, Optional.of(Sha256.of(SchemaParser.toJson(shape)))));
        }

        Optional<Schema> shapeOf(TableName model) {
            return hashOf(model).map(shapes::get);
        }

        void add(TableName model, Schema shape) {
            if (shapes.size() >= REMEMBERED) {
                shapes.clear();
            }
            hashOf(model).ifPresent(hash -> shapes.put(hash, shape));
        }

        /** Empty if it is in a cycle, or reads what is missing or retired. */
        private Optional<String> hashOf(TableName table) {
            Optional<String> hash = hashes.get(table);
            if (hash == null) {
                hashes.put(table, Optional.empty());
                hash = registry.model(table).flatMap(this::hash);
                hashes.put(table, hash);
            }
            return hash;
        }

        private Optional<String> hash(StoredModel model) {
            List<String> parts = new ArrayList<>(List.of(model.table().toString(), model.sql()));
            parts.add(registry.contractOf(model)
                    .map(own -> own.stored().renamed() + own.stored().source())
                    .orElse(""));
            model.overlay().terms().forEach(parts::add);
            for (TableName name : model.dependencies()) {
                Optional<String> input = registry.graph().findLive(name).flatMap(this::hashOf);
                if (input.isEmpty()) {
                    return input;
                }
                parts.add(name + " " + input.get());
            }
            return Optional.of(Sha256.of(String.join("\0", parts)));
        }
    }
}
