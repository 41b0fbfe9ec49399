package dev.assay.sources.settings;

import dev.assay.contracts.document.Section;
import dev.assay.core.Suggestions;
import java.util.List;

/** Refuses the keys of assay.yaml that nothing reads. */
public final class Keys {
    private Keys() {}

    public static void refuseUnknown(Section section, List<String> known) {
        section.keys().stream()
                .filter(key -> !known.contains(key))
                .forEach(key -> section.error(
                        key,
                        key + " is not one of " + String.join(", ", known) + "." + Suggestions.didYouMean(key, known)));
    }
}
