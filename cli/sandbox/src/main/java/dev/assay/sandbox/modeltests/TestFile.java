package dev.assay.sandbox.modeltests;

import dev.assay.api.registry.Project;
import dev.assay.contracts.document.Documents;
import dev.assay.contracts.document.Findings;
import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.core.Suggestions;
import dev.assay.core.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One file of {@code tests/}. Its values are still as they were typed.
 *
 * @param types the columns of tables that the project does not define
 */
record TestFile(TableName model, Map<TableName, Section> types, List<Case> cases) {
    private static final List<String> FILE_KEYS = List.of("model", "types", "description");
    private static final List<String> CASE_KEYS = List.of("name", "description", "given", "expect", "ordered");

    record Case(String name, int line, Map<TableName, Rows> given, Rows expected, boolean ordered) {}

    record Rows(int line, List<Node.Mapping> rows) {}

    /** Empty if the findings have an error. */
    static Optional<TestFile> read(Project.File file, ProjectTables tables, Findings findings) {
        Node document = file.content().replaceAll("(?m)^\\s*#.*", "").isBlank()
                ? new Node.Scalar("", true, 0)
                : Documents.parse(file.content(), findings).orElse(null);
        if (document instanceof Node.Mapping mapping) {
            return read(new Section(mapping, findings), ProjectTables.stem(file.path()), tables)
                    .filter(read -> !findings.refuse());
        }
        if (document != null) {
            findings.error(
                    document.line(), "A test has `given` and `expect`, or a list of `cases` that each have them.");
        }
        return Optional.empty();
    }

    private static Optional<TestFile> read(Section root, String fileName, ProjectTables tables) {
        boolean several = root.keys().contains("cases");
        requireKnown(
                root,
                Stream.concat(FILE_KEYS.stream(), several ? Stream.of("cases") : CASE_KEYS.stream())
                        .distinct()
                        .toList());
        List<Case> cases = new ArrayList<>();
        for (Section section : several ? root.sections("cases") : List.of(root)) {
            if (several) {
                requireKnown(section, CASE_KEYS);
            }
            cases.add(readCase(section, several ? "case " + (cases.size() + 1) : fileName, tables));
        }
        if (cases.isEmpty()) {
            root.error("cases", "There are no cases. Add one, with `given` and `expect`.");
        }
        Section types = root.section("types");
        Map<TableName, Section> typed = byTable(types, tables, types::section);
        return model(root, root.trimmed("model").orElse(fileName), tables)
                .map(model -> new TestFile(model, typed, cases));
    }

    private static Case readCase(Section section, String unnamed, ProjectTables tables) {
        if (!section.has("expect")) {
            section.error("expect", "expect is missing. List the rows that the model must give; `expect: []` is none.");
        }
        Section given = section.section("given");
        return new Case(
                section.trimmed("name").orElse(unnamed),
                section.line(),
                byTable(given, tables, key -> rows(given, key)),
                rows(section, "expect"),
                section.isOn("ordered"));
    }

    private static Rows rows(Section section, String key) {
        return new Rows(
                section.line(key),
                section.sections(key).stream().map(Section::mapping).toList());
    }

    private static <T> Map<TableName, T> byTable(Section section, ProjectTables tables, Function<String, T> read) {
        Map<TableName, T> byTable = new LinkedHashMap<>();
        for (String key : section.keys()) {
            Optional<TableName> table = TableName.find(key).map(tables::resolve);
            if (table.isEmpty()) {
                section.error(key, key + " is not a table's name. Write its layer and name, as in silver.orders.");
            } else if (byTable.put(table.get(), read.apply(key)) != null) {
                section.error(key, table.get() + " is here twice, under two names. Keep one.");
            }
        }
        return byTable;
    }

    /** @param written with its layer or without it, and with its major or without it */
    private static Optional<TableName> model(Section root, String written, ProjectTables tables) {
        String name = written.toLowerCase(Locale.ROOT);
        List<TableName> found = tables.models().stream()
                .flatMap(model -> Stream.of(model, model.unversioned()))
                .filter(model -> model.name().equals(name) || model.toString().equals(name))
                .map(tables::resolve)
                .filter(model -> tables.model(model).isPresent())
                .distinct()
                .toList();
        if (found.size() == 1) {
            return Optional.of(found.get(0));
        }
        List<String> known = tables.models().stream()
                .flatMap(model -> Stream.of(model.name(), model.toString()))
                .toList();
        root.error(
                "model",
                found.isEmpty()
                        ? "The project has no model " + written + "." + Suggestions.didYouMean(name, known)
                                + " Name the file after the model, or add `model: gold.NAME`."
                        : "Models in several layers are named " + written + ". Say which, as in `model: " + found.get(0)
                                + "`.");
        return Optional.empty();
    }

    /** A misspelt key would make a test check less than it says. */
    private static void requireKnown(Section section, List<String> known) {
        section.keys().stream()
                .filter(key -> !known.contains(key))
                .forEach(key -> section.error(
                        key,
                        key + " means nothing here." + Suggestions.didYouMean(key, known) + " The keys are "
                                + String.join(", ", known) + "."));
    }
}
