package dev.assay.sources;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fills in {@code ${NAME}} from the environment, and keeps what it filled in out of messages. It serves one read. */
public final class Secrets {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_]*)}");
    private static final String OWN_PREFIX = "ASSAY_";

    private final Map<String, String> environment;
    private final Map<String, String> standIns = new HashMap<>();

    public Secrets(Map<String, String> environment) {
        this.environment = environment;
    }

    public static boolean isVariable(String text) {
        return VARIABLE.matcher(text).matches();
    }

    public static boolean hasVariable(String text) {
        return VARIABLE.matcher(text).find();
    }

    /** Why the text cannot be filled in, whatever the environment. It quotes nothing but a variable's name. */
    public static Optional<String> objection(String text) {
        if (VARIABLE.matcher(text).replaceAll("").contains("${")) {
            return Optional.of("Write a variable as ${NAME}, with letters, digits and _ in its name.");
        }
        return VARIABLE.matcher(text)
                .results()
                .map(variable -> variable.group(1))
                .filter(name -> name.startsWith(OWN_PREFIX))
                .findFirst()
                .map(name -> name + " cannot be used: variables that begin with " + OWN_PREFIX
                        + " hold Assay's own secrets.");
    }

    public String fill(String text) {
        objection(text).ifPresent(why -> {
            throw new AssayException(ErrorCode.SOURCE_FAILED, why);
        });
        return VARIABLE.matcher(text).replaceAll(variable -> {
            String value = environment.getOrDefault(variable.group(1), "");
            if (value.isEmpty()) {
                throw new AssayException(
                        ErrorCode.SOURCE_FAILED,
                        "The variable " + variable.group(1)
                                + " is not set. A stack has the variables that it was started with:"
                                + " export it, then run `assay down` and `assay up`.");
            }
            standIns.put(value, variable.group());
            return Matcher.quoteReplacement(value);
        });
    }

    /** For a secret that is only a part of a variable. */
    public String hide(String secret) {
        if (!secret.isEmpty()) {
            standIns.putIfAbsent(secret, "***");
        }
        return secret;
    }

    /** What a driver said, fit to be shown. The failure itself must go no further. */
    public String scrub(@Nullable String message) {
        String text = String.valueOf(message);
        if (!standIns.isEmpty()) {
            String longestFirst = standIns.keySet().stream()
                    .sorted(Comparator.comparing(String::length).reversed())
                    .map(Pattern::quote)
                    .collect(Collectors.joining("|"));
            text = Pattern.compile(longestFirst)
                    .matcher(text)
                    .replaceAll(found -> Matcher.quoteReplacement(standIns.getOrDefault(found.group(), "***")));
        }
        return text.replaceAll("\\s+", " ").strip().replaceFirst("\\.$", "");
    }
}
