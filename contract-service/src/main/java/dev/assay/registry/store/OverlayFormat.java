package dev.assay.registry.store;

import static dev.assay.stored.Codec.BOOLEAN;
import static dev.assay.stored.Codec.TABLE;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.object;

import dev.assay.api.registry.ModelOverlay;
import dev.assay.api.registry.ModelOverlay.Parent;
import dev.assay.api.registry.ModelOverlay.Settings;
import dev.assay.stored.Codec;
import dev.assay.stored.StoredFormat;
import java.util.List;

/** How the registry stores a model's overlay. */
public final class OverlayFormat {
    private static final Codec<Settings> SETTINGS = object(in -> new Settings(
            in.optional("materialized", Settings::materialized, TEXT),
            in.optional("serve", Settings::serve, BOOLEAN),
            in.optional("engine", Settings::engine, TEXT),
            in.optional("schedule", Settings::schedule, TEXT),
            in.optional("publish_group", Settings::publishGroup, TEXT)));

    private static final Codec<Parent> PARENT =
            object(in -> new Parent(in.get("written", Parent::written, TEXT), in.get("table", Parent::table, TABLE)));

    public static final StoredFormat<ModelOverlay> OVERLAY = new StoredFormat<>(
            "model-overlay",
            1,
            object(in -> new ModelOverlay(
                    in.orElse("inherited", ModelOverlay::inherited, SETTINGS, Settings.NONE),
                    in.orElse("stored", ModelOverlay::stored, BOOLEAN, false),
                    in.orElse("parents", ModelOverlay::parents, PARENT.list(), List.of()),
                    in.optional("history_of", ModelOverlay::historyOf, TABLE))));

    private OverlayFormat() {}
}
