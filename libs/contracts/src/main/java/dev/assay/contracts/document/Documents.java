package dev.assay.contracts.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Parses YAML or JSON into nodes. */
public final class Documents {
    static final int MAX_DEPTH = 64;
    private static final int MAX_CHARACTERS = 3_000_000;
    private static final JsonFactory JSON =
            JsonFactory.builder().enable(JsonReadFeature.ALLOW_JAVA_COMMENTS).build();
    private static final Pattern JSON_START = Pattern.compile("\\s*(\\{|//|/\\*)");

    private Documents() {}

    /** Empty if it is malformed; the findings then say why. */
    public static Optional<Node> parse(String source, Findings findings) {
        String text = source.startsWith("\uFEFF") ? source.substring(1) : source;
        try {
            if (text.length() > MAX_CHARACTERS) {
                throw new Malformed(0, "The file is over 3 million characters long. Split it into several contracts.");
            }
            return Optional.of(
                    JSON_START.matcher(text).lookingAt() ? jsonOrYaml(text, findings) : YamlTree.parse(text, findings));
        } catch (Malformed e) {
            e.report(findings);
            return Optional.empty();
        }
    }

    /** JSON goes to its own parser, since YAML's refuses the tabs and some of the escapes that JSON allows. */
    private static Node jsonOrYaml(String text, Findings findings) {
        try (JsonParser parser = JSON.createParser(text)) {
            if (parser.nextToken() == null) {
                throw Malformed.emptyFile();
            }
            Node root = json(parser, 0, findings);
            if (parser.nextToken() != null) {
                throw new Malformed(line(parser), "A second document starts here. Keep one contract to a file.");
            }
            return root;
        } catch (JsonProcessingException notJson) {
            try {
                return YamlTree.parse(text, findings);
            } catch (Malformed notYaml) {
                int line = notJson.getLocation() == null
                        ? 0
                        : notJson.getLocation().getLineNr();
                throw new Malformed(
                        line,
                        "This is not valid JSON: "
                                + notJson.getOriginalMessage().replaceAll(" \\([^(]*\\[Source:.*", "") + ".");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Node json(JsonParser parser, int depth, Findings findings) throws IOException {
        int line = line(parser);
        checkDepth(depth, line);
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Node> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(json(parser, depth + 1, findings));
            }
            return new Node.Sequence(items, line);
        }
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Node.Entry> entries = new LinkedHashMap<>();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                String key = parser.currentName();
                int keyLine = line(parser);
                parser.nextToken();
                putOnce(entries, key, new Node.Entry(json(parser, depth + 1, findings), keyLine), findings);
            }
            return new Node.Mapping(entries, line);
        }
        return new Node.Scalar(parser.getText(), parser.currentToken() != JsonToken.VALUE_STRING, line);
    }

    private static int line(JsonParser parser) {
        return parser.currentTokenLocation().getLineNr();
    }

    static void checkDepth(int depth, int line) {
        if (depth > MAX_DEPTH) {
            throw new Malformed(line, "This is nested more than " + MAX_DEPTH + " levels deep. Flatten it.");
        }
    }

    /** Adds an entry, or reports that its key is taken. */
    public static void putOnce(Map<String, Node.Entry> entries, String key, Node.Entry entry, Findings findings) {
        Node.Entry earlier = entries.putIfAbsent(key, entry);
        if (earlier != null) {
            findings.error(entry.line(), key + " is given twice, here and on line " + earlier.line() + ". Keep one.");
        }
    }
}
