package dev.assay.dbt.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.contracts.export.YamlText;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Json;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.manifest.UnitTest;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.report.Report.Resource;
import dev.assay.dbt.translate.Relation;
import dev.assay.dbt.translate.Unconvertible;
import dev.assay.engine.Scope;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.sandbox.modeltests.CaseResult;
import dev.assay.sandbox.modeltests.ModelTests;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/** Makes cases for {@code assay test} of dbt's unit tests. */
record UnitTests(Import in, Tables tables) {
    private static final Pattern QUOTED = Pattern.compile("['\"]([^'\"]+)['\"]");

    void convert() {
        Map<String, ObjectNode> files = new TreeMap<>();
        List<UnitTest> tests = in.project().manifest().unitTests().values().stream()
                .sorted(Comparator.comparing(UnitTest::name))
                .toList();
        for (UnitTest test : tests) {
            String file = in.project().packages().shown(test.packageName(), test.originalFilePath());
            try {
                String id = Stream.ofNullable(test.dependsOn())
                        .flatMap(parents -> parents.nodes().stream())
                        .findFirst()
                        .orElse("");
                Table model = tables.ofId(id).orElseThrow(() -> new Unconvertible("Its model was not converted."));
                ObjectNode converted = caseOf(test, model, id);
                String path = "tests/" + model.contract().name + ".yaml";
                files.computeIfAbsent(path, any -> Json.MAPPER.createObjectNode())
                        .withArrayProperty("cases")
                        .add(converted);
                in.report().converted(Resource.UNIT_TEST, test.name(), file, path);
            } catch (Unconvertible e) {
                in.report().notConverted(Note.Kind.NOT_CONVERTED, Resource.UNIT_TEST, test.name(), file, e.why());
            }
        }
        files.forEach((path, cases) -> in.output().text(path, YamlText.of(cases)));
    }

    /** Once the whole project is known. */
    void run() throws IOException {
        if (in.project().manifest().unitTests().isEmpty()) {
            return;
        }
        ModelTests tests = ModelTests.run(in.output().project(), result -> {});
        tests.findings().forEach(finding -> in.report().note(Note.Kind.TO_DO, finding.file(), finding.message()));
        tests.cases().stream()
                .filter(each -> each.status() != CaseResult.Status.PASSED)
                .forEach(each -> in.report()
                        .note(
                                Note.Kind.TO_DO,
                                each.file(),
                                "The case " + each.name() + " does not pass here. `assay test` shows why."));
    }

    private ObjectNode caseOf(UnitTest test, Table model, String id) {
        UnitTest.Overrides overrides = test.overrides();
        if (overrides != null
                && (!overrides.vars().isEmpty()
                        || !overrides.envVars().isEmpty()
                        || overrides.macros().entrySet().stream()
                                .anyMatch(macro -> !macro.getKey().equals("is_incremental")
                                        || macro.getValue().asBoolean()))) {
            throw new Unconvertible(
                    "It overrides a variable or a macro, or tests an incremental run, and the model's SQL is compiled.");
        }
        ObjectNode converted = Json.MAPPER.createObjectNode().put("name", test.name());
        if (!test.description().isBlank()) {
            converted.put("description", test.description().strip());
        }
        ObjectNode given = converted.putObject("given");
        for (UnitTest.Fixture fixture : test.given()) {
            inputOf(fixture, id)
                    .filter(model.reads()::contains)
                    .ifPresent(input -> given.set(input.table().toString(), rows(fixture, input)));
        }
        return converted.set(
                "expect",
                test.expect() == null ? Json.MAPPER.createArrayNode() : rows(test.expect(), model.relation()));
    }

    /** Among the model's own parents, which settles a package or a version. */
    private Optional<Relation> inputOf(UnitTest.Fixture fixture, String model) {
        List<String> names = QUOTED.matcher(fixture.input())
                .results()
                .map(name -> name.group(1))
                .toList();
        List<String> parents = Optional.ofNullable(
                        in.project().manifest().nodes().get(model))
                .map(DbtNode::parents)
                .orElse(List.of());
        return in.project().manifest().all("model", "snapshot", "seed", "source").stream()
                .filter(node -> parents.contains(node.uniqueId()))
                .filter(node -> node.is("source")
                        ? names.equals(List.of(node.sourceName(), node.name()))
                        : names.contains(node.name())
                                && !fixture.input().strip().startsWith("source"))
                .findFirst()
                .flatMap(tables::of)
                .map(Table::relation);
    }

    private ArrayNode rows(UnitTest.Fixture fixture, Relation table) {
        JsonNode written = fixture.rows();
        ArrayNode rows = Json.MAPPER.createArrayNode();
        if (written != null && written.isTextual()) {
            if (!fixture.format().equals("sql")) {
                throw new Unconvertible("The manifest has its rows as unparsed text. Upgrade dbt, and import again.");
            }
            try (UserSql select =
                    UserSql.bind(in.settings(), new Cancellation(), written.asText(), Scope.of(Map.of()))) {
                select.forEachRow(cells -> {
                    ObjectNode row = rows.addObject();
                    for (int i = 0; i < cells.size(); i++) {
                        row.put(columnOf(table, select.columns().get(i).name()), cells.get(i));
                    }
                });
            } catch (AssayException e) {
                throw new Unconvertible("The SQL of its rows is refused: " + e.usersFault(), e);
            }
        } else if (written != null) {
            for (JsonNode each : written) {
                ObjectNode row = rows.addObject();
                each.properties().forEach(cell -> {
                    boolean blank = fixture.format().equals("csv")
                            && cell.getValue().asText().isEmpty();
                    row.set(columnOf(table, cell.getKey()), blank ? row.nullNode() : cell.getValue());
                });
            }
        }
        return rows;
    }

    private static String columnOf(Relation table, String written) {
        return Stream.concat(
                        table.altered().stream()
                                .filter(column -> column.name().equalsIgnoreCase(written))
                                .map(Relation.Altered::stored),
                        table.schema().columns().stream().map(NestedField::name).filter(written::equalsIgnoreCase))
                .findFirst()
                .orElse(written);
    }
}
