package dev.assay.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.contracts.model.Setting;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.Service;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What users' programs can depend on, as one line for each fact, so that a removal is a missing line. */
final class Surface {
    private static final Path SAVED = Stack.ROOT.resolve("e2e/compatibility/surface");
    private static final Set<String> WORDING = Set.of("summary", "description", "examples", "tags", "security");
    private static final Pattern OPTION = Pattern.compile("(?m)^ {2}(?:(-\\w), | {4})(--[\\w-]+)(=?)");
    private static final Pattern SUBCOMMAND = Pattern.compile("(?m)^ {2}([a-z][a-z-]*) ");

    private Surface() {}

    /** By the file that each part is saved in. */
    static Map<Path, SortedSet<String>> of(Stack stack) {
        Map<Path, SortedSet<String>> parts = new TreeMap<>();
        for (Service service : Service.values()) {
            JsonNode document = Json.read(
                    Stack.send(HttpRequest.newBuilder(
                                    URI.create(stack.url(service.moduleName()) + "/q/openapi?format=json")))
                            .body(),
                    JsonNode.class);
            SortedSet<String> facts = new TreeSet<>();
            JsonNode schemas = document.at("/components/schemas");
            flatten("route", document.required("paths"), schemas, facts);
            schemas.properties().stream()
                    .filter(schema -> !isSpeltOut(schema.getKey(), schemas))
                    .forEach(schema -> flatten("schema " + schema.getKey(), schema.getValue(), schemas, facts));
            parts.put(SAVED.resolve(service.moduleName() + ".txt"), facts);
        }
        SortedSet<String> help = new TreeSet<>();
        readHelp(stack, List.of(), help);
        parts.put(SAVED.resolve("command-line.txt"), help);
        parts.put(
                SAVED.resolve("names.txt"),
                new TreeSet<>(Stream.concat(
                                Stream.of(Setting.values()).map(setting -> "setting " + setting.key()),
                                Stream.of(ErrorCode.values())
                                        .map(code -> "error " + code + " http " + code.httpStatus() + " exit "
                                                + code.fault().exitStatus()))
                        .toList()));
        return parts;
    }

    static SortedSet<String> saved(Path part) throws IOException {
        return new TreeSet<>(Files.exists(part) ? Files.readAllLines(part) : List.of());
    }

    /** Schemas of one name are numbered as they are met, so their names are no facts. */
    private static boolean isSpeltOut(String name, JsonNode schemas) {
        return schemas.path(name).has("enum") || schemas.has(name.replaceFirst("[0-9]*$", "1"));
    }

    private static void flatten(String place, JsonNode node, JsonNode schemas, Set<String> facts) {
        String named = node.path("$ref").asText().replace("#/components/schemas/", "");
        if (isSpeltOut(named, schemas)) {
            flatten(place, schemas.get(named), schemas, facts);
        } else if (node.isArray()) {
            // A parameter is known by its name, and not by its position.
            node.forEach(item ->
                    flatten(item.has("name") ? place + " " + item.path("name").asText() : place, item, schemas, facts));
        } else if (node.isObject() && !node.isEmpty()) {
            boolean ofUsersNames = place.endsWith(" properties");
            node.properties().stream()
                    .filter(field -> ofUsersNames
                            || !(WORDING.contains(field.getKey())
                                    || field.getKey().equals("name")))
                    .forEach(field -> flatten(place + " " + field.getKey(), field.getValue(), schemas, facts));
        } else {
            facts.add((place + " " + node.asText().replace("#/components/schemas/", "")).strip());
        }
    }

    private static void readHelp(Stack stack, List<String> words, Set<String> facts) {
        String help = stack.assay(
                        Stream.concat(words.stream(), Stream.of("--help")).toArray())
                .exits(0)
                .out();
        String command = String.join(
                " ", Stream.concat(Stream.of("assay"), words.stream()).toList());
        // What is left of the synopsis without its options is the parameters, in their order.
        facts.add(command
                + help.replaceFirst("(?s)^Usage: " + command + "(.*?)\\n\\S.*", "$1")
                        .replaceAll("\\s+", " ")
                        .replaceAll(" \\[+-(?:[^\\[\\]]|\\[[^\\[\\]]*\\])*\\]+(\\.\\.\\.)?", "")
                        .stripTrailing());
        for (Matcher option = OPTION.matcher(help); option.find(); ) {
            facts.add(command + " " + option.group(2) + option.group(3));
            if (option.group(1) != null) {
                facts.add(command + " " + option.group(1));
            }
        }
        int listed = help.indexOf("\nCommands:\n");
        for (Matcher name = SUBCOMMAND.matcher(listed < 0 ? "" : help.substring(listed)); name.find(); ) {
            List<String> longer = new ArrayList<>(words);
            longer.add(name.group(1));
            readHelp(stack, longer, facts);
        }
    }
}
