package dev.assay.contracts.document;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;

/** Builds nodes from YAML's events, so that no scalar is converted and aliases are weighed before anyone follows them. */
final class YamlTree {
    /** Nodes and characters, with every alias written out. */
    private static final long MAX_WEIGHT = 6_000_000;

    private static final int NODE_WEIGHT = 8;
    private static final Pattern ODD_SPACE = Pattern.compile("(^[ -]*|:)[\\u00A0\\u202F]");

    private record Anchored(Node node, long weight, int height) {}

    private final Parser parser;
    private final Findings findings;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long weight;
    private int deepest;

    private YamlTree(String text, Findings findings) {
        this.parser = new ParserImpl(new StreamReader(text), new LoaderOptions());
        this.findings = findings;
    }

    static Node parse(String text, Findings findings) {
        try {
            return new YamlTree(text, findings).onlyDocument();
        } catch (MarkedYAMLException e) {
            Mark start = e.getContextMark();
            String context = start == null || e.getContext() == null
                    ? ""
                    : " (" + e.getContext() + " from line " + (start.getLine() + 1) + ")";
            throw new Malformed(
                    e.getProblemMark() == null ? 0 : e.getProblemMark().getLine() + 1,
                    "This is not valid YAML: " + e.getProblem() + context + ". " + wayOut(text));
        } catch (ReaderException e) {
            int line = text.substring(0, text.indexOf(e.getCodePoint()) + 1).split("\r\n|\r|\n", -1).length;
            throw new Malformed(
                    line,
                    "YAML does not allow the character U+%04X. Remove it, or save the file as UTF-8."
                            .formatted(e.getCodePoint()));
        } catch (YAMLException e) {
            throw new Malformed(0, "This is not valid YAML: " + e.getMessage());
        }
    }

    /** Names the faults that pasting from a web page or a chat brings, which the parser reports as something else. */
    private static String wayOut(String text) {
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            if (ODD_SPACE.matcher(lines.get(i)).find()) {
                return "Line " + (i + 1) + " has a no-break space where YAML needs a plain one.";
            }
        }
        return text.stripLeading().startsWith("```")
                ? "Remove Markdown's ``` lines from around the contract."
                : "Indent with spaces, and put text with special characters in single quotes.";
    }

    private Node onlyDocument() {
        Node root = null;
        parser.getEvent();
        while (parser.getEvent().is(Event.ID.DocumentStart)) {
            Node document = node(0);
            parser.getEvent();
            if (!document.isNull()) {
                if (root != null) {
                    throw new Malformed(document.line(), "A second document starts here. Keep one contract to a file.");
                }
                root = document;
            }
        }
        if (root == null) {
            throw Malformed.emptyFile();
        }
        return root;
    }

    private Node node(int depth) {
        NodeEvent event = (NodeEvent) parser.getEvent();
        int line = event.getStartMark().getLine() + 1;
        if (event instanceof AliasEvent) {
            Anchored target = anchors.get(event.getAnchor());
            if (target == null) {
                throw new Malformed(
                        line,
                        "The alias *" + event.getAnchor()
                                + " has no finished anchor before it. If it is text, put it in quotes.");
            }
            grow(target.weight(), depth + target.height(), line);
            return target.node();
        }
        long weightBefore = weight;
        int deepestBefore = deepest;
        deepest = depth;
        grow(NODE_WEIGHT, depth, line);
        Node node;
        if (event instanceof ScalarEvent scalar) {
            grow(scalar.getValue().length(), depth, line);
            node = scalar(scalar, line);
        } else {
            node = event.is(Event.ID.SequenceStart) ? sequence(depth, line) : mapping(depth, line);
        }
        if (event.getAnchor() != null) {
            anchors.put(event.getAnchor(), new Anchored(node, weight - weightBefore, deepest - depth));
        }
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private Node scalar(ScalarEvent event, int line) {
        String tag = event.getTag();
        if (tag != null && !tag.startsWith("tag:yaml.org,2002:")) {
            findings.error(
                    line, "YAML reads " + tag + " as a tag, and Assay follows none. If it is text, put it in quotes.");
        }
        return new Node.Scalar(event.getValue(), event.isPlain() && (tag == null || !tag.endsWith(":str")), line);
    }

    private void grow(long more, int depth, int line) {
        Documents.checkDepth(depth, line);
        deepest = Math.max(deepest, depth);
        weight += more;
        if (weight > MAX_WEIGHT) {
            throw new Malformed(line, "With its aliases written out, the document is too large. Use fewer aliases.");
        }
    }

    private Node sequence(int depth, int line) {
        List<Node> items = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            items.add(node(depth + 1));
        }
        parser.getEvent();
        return new Node.Sequence(items, line);
    }

    private Node mapping(int depth, int line) {
        Map<String, Node.Entry> entries = new LinkedHashMap<>();
        Map<String, Node.Entry> own = new HashMap<>();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            Node keyNode = node(depth + 1);
            Node value = node(depth + 1);
            if (!(keyNode instanceof Node.Scalar key)) {
                throw new Malformed(keyNode.line(), "A key must be text. Put text that starts with { or [ in quotes.");
            }
            if (key.plain() && key.text().equals("<<")) {
                merge(value, entries);
            } else {
                Node.Entry entry = new Node.Entry(value, key.line());
                Documents.putOnce(own, key.text(), entry, findings);
                entries.put(key.text(), entry);
            }
        }
        parser.getEvent();
        return new Node.Mapping(entries, line);
    }

    private static void merge(Node source, Map<String, Node.Entry> entries) {
        if (source instanceof Node.Mapping mapping) {
            mapping.entries().forEach(entries::putIfAbsent);
        } else if (source instanceof Node.Sequence several) {
            several.items().forEach(item -> merge(item, entries));
        } else {
            throw new Malformed(source.line(), "<< merges a mapping, as in `<<: *common`.");
        }
    }
}
