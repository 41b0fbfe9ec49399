package dev.assay.contracts.diff;

import dev.assay.contracts.document.Printable;
import java.util.regex.Pattern;

/** A diff for people to read. Each form ends with a line break. */
public final class DiffReport {
    /** An underscore within a word is no markup. */
    private static final Pattern MARKUP = Pattern.compile("[\\\\`*\\[\\]<>|&~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])");
    /** What GitHub and GitLab would turn into a mention, a reference or a link even when it is escaped. */
    private static final Pattern LINKING = Pattern.compile("[@#!]|:(?=\\S)|(?i:www)(?=\\.)");

    private DiffReport() {}

    public static String text(ContractDiff diff) {
        StringBuilder out = new StringBuilder(verdict(diff)).append('\n');
        int width = diff.changes().stream()
                .mapToInt(change -> Printable.of(change.place()).length())
                .max()
                .orElse(1);
        for (Change change : diff.changes()) {
            String place = Printable.of(change.place());
            out.append("  %s  %s%s  %s\n"
                    .formatted(change.bump().label(), place, " ".repeat(width - place.length()), description(change)));
        }
        return out.toString();
    }

    /** For a comment on a pull request. */
    public static String markdown(ContractDiff diff) {
        StringBuilder out = new StringBuilder("**" + verdict(diff) + "**\n");
        if (!diff.changes().isEmpty()) {
            out.append("\n| needs | where | change |\n|---|---|---|\n");
        }
        for (Change change : diff.changes()) {
            out.append("| %s | %s | %s |\n"
                    .formatted(change.bump().label(), inert(Printable.of(change.place())), inert(description(change))));
        }
        return out.toString();
    }

    private static String verdict(ContractDiff diff) {
        String step = diff.oldVersion() + " to " + diff.newVersion();
        String need = diff.changes().isEmpty()
                ? "nothing changed"
                : "the changes need a " + diff.requiredBump().label() + " version";
        if (!diff.allowed()) {
            String cause = diff.newVersion().compareTo(diff.oldVersion()) < 0 ? "a version cannot fall" : need;
            return step + " is refused: " + cause + ". Make it " + diff.smallestAllowedVersion() + " or later.";
        }
        return step + " is allowed: "
                + (diff.actualBump().compareTo(diff.requiredBump()) < 0 ? "a draft may be replaced" : need) + ".";
    }

    private static String description(Change change) {
        return Printable.of(change.description()) + (change.tellsConsumers() ? " (consumers are told)" : "");
    }

    private static String inert(String text) {
        return LINKING.matcher(MARKUP.matcher(text).replaceAll("\\\\$0")).replaceAll("$0&ZeroWidthSpace;");
    }
}
