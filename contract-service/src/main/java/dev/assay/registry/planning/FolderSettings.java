package dev.assay.registry.planning;

import dev.assay.api.registry.ModelOverlay.Settings;
import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.read.ModelSettings;
import dev.assay.core.Labelled;
import dev.assay.project.SettingsFile;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import dev.assay.sources.settings.Keys;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The settings that assay.yaml gives the models of whole folders. */
final class FolderSettings {
    private final Map<String, Settings> folders = new TreeMap<>();

    /** @param registry has the project's models already */
    void add(Section root, Registry registry) {
        Section all = root.section("models");
        for (String written : all.keys()) {
            String folder = SettingsFile.folderOf(written);
            if (folders.put(folder, read(all.section(written))) != null) {
                all.error(written, "The folder " + folder + " is listed twice. Put its settings into one entry.");
            }
            if (!folder.matches("(silver|gold|platinum)/.*")) {
                all.warn(
                        written,
                        written + " is not silver, gold, platinum or a folder in one, so no model has these settings.");
            } else if (registry.models().stream().noneMatch(model -> holds(folder, model))) {
                all.warn(written, "There is no model in " + folder + ", so none has these settings.");
            }
        }
    }

    Settings of(StoredModel model) {
        // A folder sorts before those within it.
        return folders.entrySet().stream()
                .filter(folder -> holds(folder.getKey(), model))
                .map(Map.Entry::getValue)
                .reduce(Settings.NONE, (outer, inner) -> inner.over(outer));
    }

    private static boolean holds(String folder, StoredModel model) {
        return model.file().toLowerCase(Locale.ROOT).startsWith(folder);
    }

    private static Settings read(Section folder) {
        String pii = Setting.ALLOW_PII.key();
        Map<String, Node.Entry> others = new LinkedHashMap<>(folder.mapping().entries());
        if (others.remove(pii) != null) {
            folder.error(pii, pii + " cannot be set for a folder. Set it in the contract of each model that needs it.");
        }
        Keys.refuseUnknown(folder.with(others), ModelSettings.KEYS);
        ModelSettings.KEYS.stream()
                .filter(folder::isBlank)
                .forEach(key -> folder.error(key, key + " has no value. Give it one, or remove it."));
        ModelSettings settings = new ModelSettings(folder);
        return new Settings(
                settings.materialized().map(Labelled::label).orElse(null),
                settings.serve().orElse(null),
                settings.engine().map(Labelled::label).orElse(null),
                settings.schedule().orElse(null),
                settings.publishGroup().orElse(null));
    }
}
