package dev.assay.api.access;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Who makes a request.
 *
 * @param name of the token, the person or the service
 * @param layers that an analyst may read
 * @param datasets a producer's own
 */
public record Caller(String name, AccessRole role, List<Layer> layers, List<String> datasets) {
    private static final List<Layer> ANALYSTS_LAYERS = List.of(Layer.GOLD, Layer.PLATINUM);

    /** Refuses what the role would ignore, since that would pass for a restriction. */
    public static Caller of(String name, AccessRole role, List<Layer> layers, List<String> datasets) {
        if (role == AccessRole.SERVICE) {
            throw wrong("The role must be admin, engineer, developer, producer or analyst.");
        }
        if (!layers.isEmpty() && role != AccessRole.ANALYST) {
            throw wrong("Only an analyst is limited to layers. Leave them out, or use that role.");
        }
        if (datasets.isEmpty() == (role == AccessRole.PRODUCER)) {
            throw wrong(
                    datasets.isEmpty()
                            ? "A producer needs its datasets, as in --datasets orders."
                            : "Only a producer is limited to datasets. Leave them out, or use that role.");
        }
        return new Caller(
                name,
                role,
                role == AccessRole.ANALYST && layers.isEmpty() ? ANALYSTS_LAYERS : layers,
                datasets.stream()
                        .map(dataset -> TableName.bronze(dataset).name())
                        .toList());
    }

    public boolean mayRead(TableName table) {
        return mayReadIn(table.layer()) && (role != AccessRole.PRODUCER || datasets.contains(table.stem()));
    }

    /** Whether it may read any table of the layer. */
    public boolean mayReadIn(Layer layer) {
        return switch (role) {
            case ANALYST -> layers.contains(layer);
            case PRODUCER -> layer == Layer.QUARANTINE;
            case DEVELOPER -> layer == Layer.SILVER || layer.holdsModels();
            case ENGINEER, ADMIN, SERVICE -> true;
        };
    }

    public boolean mayFeed(String dataset) {
        return role != AccessRole.ANALYST
                && role != AccessRole.DEVELOPER
                && (role != AccessRole.PRODUCER || datasets.contains(dataset));
    }

    public void requireRead(TableName table) {
        if (!mayRead(table)) {
            throw refusal("read " + table);
        }
    }

    /** Their tables have passed no check. */
    public void requireEnvironments() {
        if (role == AccessRole.ANALYST || role == AccessRole.PRODUCER) {
            throw refusal("read an environment");
        }
    }

    public void requireFeed(String dataset) {
        if (!mayFeed(dataset)) {
            throw refusal("work on the dataset " + dataset);
        }
    }

    /** @param action as in "read bronze.orders" */
    public AssayException refusal(String action) {
        String limit = Stream.concat(layers.stream().map(Layer::label), datasets.stream())
                .collect(Collectors.joining(", "));
        return new AssayException(
                ErrorCode.FORBIDDEN,
                "%s has the role %s%s, and may not %s. An admin can give another token."
                        .formatted(name, role.label(), limit.isEmpty() ? "" : " for " + limit, action));
    }

    private static AssayException wrong(String message) {
        return new AssayException(ErrorCode.BAD_REQUEST, message);
    }
}
