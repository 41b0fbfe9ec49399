package dev.assay.contracts.read;

import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Setting;
import dev.assay.core.Suggestions;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The keys that one place in a contract may have.
 *
 * @param misplaced keys that people put here and that belong elsewhere
 */
record Vocabulary(List<String> keys, List<Elsewhere> misplaced) {
    private static final List<String> MAY_BE_BLANK = List.of("value", "description");

    /** @param place where the keys belong; or, if they are another tool's words, what to write instead */
    record Elsewhere(List<String> keys, String place, boolean foreign) {
        String advice(String key, String typed) {
            if (foreign) {
                return "Use " + place + ".";
            }
            return key.equals(typed) ? "It belongs " + place + "." : "Did you mean " + key + ", " + place + "?";
        }
    }

    static Vocabulary of(String spaceSeparated) {
        return new Vocabulary(words(spaceSeparated), List.of());
    }

    Vocabulary and(String spaceSeparated) {
        return new Vocabulary(
                Stream.concat(keys.stream(), words(spaceSeparated).stream()).toList(), misplaced);
    }

    Vocabulary butNot(List<String> others, String place) {
        return with(new Elsewhere(others, place, false));
    }

    Vocabulary insteadOf(List<String> others, String ours) {
        return with(new Elsewhere(others, ours, true));
    }

    private Vocabulary with(Elsewhere more) {
        return new Vocabulary(
                keys, Stream.concat(misplaced.stream(), Stream.of(more)).toList());
    }

    Vocabulary withSettingsUnder(String place) {
        return butNot(Stream.of(Setting.values()).map(Setting::key).toList(), "under " + place);
    }

    /** A key that looks like one with a meaning is an error, since ignoring it would drop a rule. */
    Section check(Section section) {
        for (String key : section.keys()) {
            if (keys.contains(key) && !section.has(key) && !MAY_BE_BLANK.contains(key)) {
                section.warn(
                        key, key + " has no value, and is ignored. Put null, or text that starts with #, in quotes.");
            }
            if (keys.contains(key) || isExtension(key)) {
                continue;
            }
            Optional<String> advice = misplaced.stream()
                    .filter(elsewhere -> elsewhere.keys().contains(key))
                    .map(elsewhere -> elsewhere.advice(key, key))
                    .findFirst()
                    .or(() -> meant(key, keys).map(known -> "Did you mean " + known + "?"))
                    .or(() -> misplaced.stream()
                            .flatMap(elsewhere ->
                                    meant(key, elsewhere.keys()).map(known -> elsewhere.advice(known, key)).stream())
                            .findFirst());
            advice.ifPresentOrElse(
                    text -> section.error(key, key + " is not a key here. " + text),
                    () -> section.warn(
                            key, key + " is not a key here, and is ignored. Start a key of your own with x-."));
        }
        return section;
    }

    static boolean isExtension(String key) {
        return key.startsWith("x-");
    }

    /** Also sees through snake_case, and a missing space after the colon. */
    static Optional<String> meant(String typed, Collection<String> known) {
        return Suggestions.closest(typed.replaceAll(":.*|[\\h_-]", ""), known);
    }

    private static List<String> words(String spaceSeparated) {
        return List.of(spaceSeparated.strip().split("\\s+"));
    }
}
