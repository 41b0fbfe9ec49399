package dev.assay.contracts.read;

import dev.assay.contracts.document.Findings;
import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Setting;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in ODCS 3.2's variables. Only values that Assay reads are touched, so nobody is asked for another tool's secret. */
final class Variables {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([A-Za-z_][\\w.-]*+)(:[^}]{0,10000}+)?}");
    private static final int MAX_CHARACTERS = 3_000_000;

    private static final Set<String> UNREAD = Set.of("""
            servers roles price tenant dataProduct contractCreatedTs context synonyms authoritativeDefinitions examples
            encryptedName transformSourceObjects transformLogic transformDescription dataGranularityDescription
            invitationUrl implementation scheduler schedule businessImpact links""".split("\\s+"));

    private final Map<String, String> given;
    private final Findings findings;
    private final Map<String, String> used = new HashMap<>();
    private long characters;

    Variables(Map<String, String> given, Findings findings) {
        this.given = given;
        this.findings = findings;
    }

    /** In an earlier version of the standard such text is only text. */
    Section fill(Section root) {
        return root.trimmed("apiVersion").orElse("").matches("v?3\\.2(\\.[0-9]+)?")
                ? root.with(entries(root.mapping(), true))
                : root;
    }

    /** Those of the given ones that were filled in. */
    Map<String, String> used() {
        return used;
    }

    /** @param hasSettings whether Assay looks into custom properties here */
    private Map<String, Node.Entry> entries(Node.Mapping mapping, boolean hasSettings) {
        Map<String, Node.Entry> entries = new LinkedHashMap<>(mapping.entries());
        entries.replaceAll((key, entry) -> {
            if (key.equals("customProperties")) {
                return hasSettings ? new Node.Entry(settings(entry.value()), entry.line()) : entry;
            }
            return UNREAD.contains(key) || Vocabulary.isExtension(key)
                    ? entry
                    : new Node.Entry(fill(entry.value(), key), entry.line());
        });
        return entries;
    }

    private Node settings(Node properties) {
        if (properties instanceof Node.Sequence list) {
            return new Node.Sequence(list.items().stream().map(this::settings).toList(), list.line());
        }
        if (!(properties instanceof Node.Mapping mapping)) {
            return properties;
        }
        Section pair = new Section(mapping, findings);
        Map<String, Node.Entry> entries = new LinkedHashMap<>(mapping.entries());
        entries.replaceAll((key, entry) -> {
            String name = key.equals("value") ? pair.trimmed("property").orElse("") : key;
            return Setting.named(name).isPresent() || DecimalHints.KEYS.contains(name)
                    ? new Node.Entry(fill(entry.value(), name), entry.line())
                    : entry;
        });
        return new Node.Mapping(entries, mapping.line());
    }

    private Node fill(Node node, String key) {
        if (node instanceof Node.Sequence list) {
            return new Node.Sequence(
                    list.items().stream().map(item -> fill(item, key)).toList(), list.line());
        }
        if (node instanceof Node.Mapping mapping) {
            return new Node.Mapping(entries(mapping, Elements.KEYS.contains(key)), mapping.line());
        }
        Node.Scalar scalar = (Node.Scalar) node;
        String text = REFERENCE
                .matcher(scalar.text())
                .replaceAll(reference -> Matcher.quoteReplacement(
                        key.equals("query") && QualityRules.isPlaceholder(reference.group())
                                ? reference.group()
                                : value(reference, scalar.line())));
        return text.equals(scalar.text()) ? scalar : new Node.Scalar(text, false, scalar.line(), scalar.text());
    }

    private String value(MatchResult reference, int line) {
        String name = reference.group(1);
        String fallback = reference.group(2);
        if (fallback != null && !fallback.startsWith(":-")) {
            findings.error(line, "Write a variable as ${%s}, or with a default as ${%s:-TEXT}.".formatted(name, name));
            return reference.group();
        }
        String value = given.getOrDefault(name, "");
        if (value.isEmpty()) {
            if (fallback != null) {
                return fallback.substring(2);
            }
            findings.error(
                    line,
                    "The variable %s has no value. Set it where you run `assay`, or give it a default, as in ${%s:-TEXT}."
                            .formatted(name, name));
            return reference.group();
        }
        used.put(name, value);
        characters += value.length();
        if (characters > MAX_CHARACTERS) {
            findings.error(0, "The variables' values come to over 3 million characters. Shorten them.");
            return reference.group();
        }
        return value;
    }
}
