package dev.assay.contracts.read;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.regex.Matcher;

/** Judges a contract's regular expressions as the engine's RE2 will. */
final class Patterns {
    private static final int MAX_LENGTH = 4000;
    private static final int MAX_REPEATS = 1000;
    private static final java.util.regex.Pattern STRUCTURE =
            java.util.regex.Pattern.compile("[()]|\\{([0-9]{1,9})(?:,([0-9]{1,9})?)?}|.");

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
            Pattern.compile(pattern);
            return Optional.empty();
        } catch (PatternSyntaxException e) {
            return Optional.of(e.getDescription() + " at " + e.getPattern());
        }
    }

    /** Whether every alternative runs from the start of the text to its end. */
    static boolean isAnchored(String pattern) {
        String outer =
                skeleton(pattern.replace("\\A", "^").replace("\\z", "$")).replaceFirst("^\\(\\?[a-zA-Z]+\\)", "");
        String before;
        do {
            before = outer;
            outer = outer.replaceAll("\\((?:\\?:)?\\^[^()|]*\\$\\)", "^x\\$")
                    .replaceAll("\\((?!(?:\\?:)?\\^[^()|]*\\$\\))[^()]*\\)", "x");
        } while (!outer.equals(before));
        return Arrays.stream(outer.split("\\|", -1)).allMatch(branch -> branch.startsWith("^") && branch.endsWith("$"));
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
