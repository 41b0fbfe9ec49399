package dev.assay.core;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps a misspelt name of a {@linkplain SettingGroup setting} from being passed over in silence. */
public final class Settings {
    static final String PREFIX = "ASSAY_";

    /** Without their prefix. */
    static final Set<String> KNOWN = SettingGroup.allVariables()
            .flatMap(SettingGroup.Variable::names)
            .map(name -> name.substring(PREFIX.length()))
            .collect(Collectors.toUnmodifiableSet());

    private Settings() {}

    /**
     * Refuses the variables that look meant for a setting. Any other with the prefix may be the user's own, such as
     * {@code ASSAY_VERSION}, or one that Kubernetes makes for a service.
     */
    public static void requireSpeltRight(Collection<String> variables) {
        List<String> slips = variables.stream()
                .filter(name -> name.startsWith(PREFIX))
                .map(name -> name.substring(PREFIX.length()))
                .filter(name -> !KNOWN.contains(name))
                .sorted()
                .flatMap(
                        name -> meant(name)
                                .map(known -> PREFIX + name + " is not a setting. Did you mean " + PREFIX + known + "?")
                                .stream())
                .toList();
        if (!slips.isEmpty()) {
            throw new AssayException(ErrorCode.SETTING_INVALID, String.join("\n", slips) + "\nRename or unset it.");
        }
    }

    /** A slip of a letter or two, or a setting's last words without its first. */
    private static Optional<String> meant(String name) {
        return Suggestions.closest(name, KNOWN)
                .or(() -> KNOWN.stream()
                        .filter(known -> name.contains("_") && known.endsWith("_" + name))
                        .sorted()
                        .findFirst());
    }
}
