package dev.assay.contracts.read;

import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Judges a contract's regular expressions as the engine's RE2 will. */
final class Patterns {
    private static final int MAX_LENGTH = 4000;
    private static final int MAX_REPEATS = 1000;
    private static final Pattern STRUCTURE = Pattern.compile("[()]|\\{([0-9]{1,9})(?:,([0-9]{1,9})?)?}|.");
    private static final Pattern INNERMOST_GROUP = Pattern.compile("\\((?:\\?:)?([^()]*)\\)");

    private Patterns() {}

    /** Why RE2 would refuse the pattern. */
    static Optional<String> fault(String pattern) {
        if (pattern.length() > MAX_LENGTH) {
            return Optional.of("it is over " + MAX_LENGTH + " characters long");
        }
        if (repeatsTooOften(skeleton(pattern))) {
            return Optional.of("its counted repeats multiply to more than " + MAX_REPEATS);
        }
        try {
            com.google.re2j.Pattern.compile(pattern);
            return Optional.empty();
        } catch (PatternSyntaxException e) {
            return Optional.of(e.getDescription() + " at " + e.getPattern());
        }
    }

    /** Whether every alternative runs from the start of the text to its end. */
    static boolean isAnchored(String pattern) {
        String outer =
                skeleton(pattern.replace("\\A", "^").replace("\\z", "$")).replaceFirst("^\\(\\?[a-zA-Z]+\\)", "");
        Matcher group = INNERMOST_GROUP.matcher(outer);
        while (group.find()) {
            outer = outer.substring(0, group.start())
                    + (spansText(group.group(1)) ? "^x$" : "x")
                    + outer.substring(group.end());
            group = INNERMOST_GROUP.matcher(outer);
        }
        return spansText(outer);
    }

    private static boolean spansText(String alternatives) {
        return Arrays.stream(alternatives.split("\\|", -1))
                .allMatch(branch -> branch.startsWith("^") && branch.endsWith("$"));
    }

    /** The pattern with each escape and class as one plain letter. */
    private static String skeleton(String pattern) {
        return pattern.replaceAll("(?s)\\\\[pPx]\\{[^}]*}|\\\\.", "x")
                .replaceAll("\\[:\\^?[a-z]+:]", "x")
                .replaceAll("\\[\\^?]?[^]]*]", "x");
    }

    /** The engine's RE2 has this limit; RE2/J lacks it, and would fill the heap instead. */
    private static boolean repeatsTooOften(String skeleton) {
        Deque<Long> outerGroups = new ArrayDeque<>();
        long most = 1;
        long last = 1;
        Matcher token = STRUCTURE.matcher(skeleton);
        while (token.find() && most <= MAX_REPEATS) {
            if (token.group(1) != null) {
                last *= Math.max(1, Long.parseLong(token.group(token.group(2) == null ? 1 : 2)));
                most = Math.max(most, last);
            } else if (token.group().equals("(")) {
                outerGroups.push(most);
                most = 1;
            } else if (token.group().equals(")") && !outerGroups.isEmpty()) {
                last = most;
                most = Math.max(most, outerGroups.pop());
            } else {
                last = 1;
            }
        }
        return most > MAX_REPEATS;
    }
}
