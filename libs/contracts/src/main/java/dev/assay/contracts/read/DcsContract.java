package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.core.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Rewrites the Data Contract Specification as ODCS, so that one reader gives both standards the same meaning. */
final class DcsContract {
    private static final Vocabulary CONTRACT = Vocabulary.of("""
            dataContractSpecification id info servers terms models definitions servicelevels links tags examples
            quality schema config sla domain""")
            .withSettingsUnder("config")
            .butNot(List.of("version", "status", "owner", "title", "contact"), "under info")
            .insteadOf(List.of("slaProperties"), "servicelevels")
            .insteadOf(List.of("customProperties"), "config");
    private static final Vocabulary MODEL = Vocabulary.of(
                    "description type title fields primaryKey quality examples additionalFields config tags links namespace")
            .withSettingsUnder("config")
            .insteadOf(List.of("properties", "columns"), "fields")
            .butNot(List.of("required", "unique"), "on a field")
            .insteadOf(List.of("customProperties"), "config");

    private DcsContract() {}

    static Section asOdcs(Section root) {
        CONTRACT.check(root);
        root.required("dataContractSpecification", "1.2.1")
                .filter(version -> !version.matches("(0\\.9|1)(\\.[0-9]+)*"))
                .ifPresent(version -> root.error(
                        "dataContractSpecification",
                        "Assay reads the Data Contract Specification 0.9 and 1.x, not " + version + "."));
        if (root.has("schema")) {
            root.warn("schema", "A schema in another language is not read. Describe the columns under models.");
        }
        Section info = root.section("info");
        Section models = root.section("models");
        DcsFields fields = new DcsFields(root.section("definitions"));
        Rewrite odcs = new Rewrite(root)
                .text("apiVersion", "v3.1.0", root.line())
                .keep("id", "info", "terms", "tags", "sla")
                .rename("config", "customProperties")
                .put("version", new Node.Scalar("", false, root.line("info")))
                .take(info, "version", "version")
                .take(info, "title", "name")
                .take(info, "status", "status")
                .take(info, "description", "description")
                .take(info, "domain", "domain")
                .keep("domain")
                .list(
                        "schema",
                        models.keys().stream()
                                .map(name -> model(root, models, name, fields))
                                .toList())
                .list("slaProperties", DcsServiceLevels.asOdcs(root.section("servicelevels")));
        return new Section(odcs.node(), root.findings());
    }

    private static Node model(Section root, Section models, String name, DcsFields fields) {
        Section model = MODEL.check(models.section(name));
        if (!model.flag("additionalFields").orElse(true)) {
            model.warn(
                    "additionalFields",
                    "additionalFields is ignored. To refuse new columns, set `onNewColumn: block` under config.");
        }
        List<String> key = model.texts("primaryKey");
        Section declared = model.section("fields");
        key.stream()
                .filter(column -> !declared.keys().contains(column))
                .forEach(column -> model.error(
                        "primaryKey",
                        "primaryKey names " + column + ", which is not a field here."
                                + Suggestions.didYouMean(column, declared.keys())));
        List<Node> properties = new ArrayList<>();
        for (String column : declared.keys()) {
            Rewrite property = fields.named(declared, column);
            if (key.contains(column)) {
                property.text("primaryKey", "true", model.line("primaryKey"))
                        .text("primaryKeyPosition", String.valueOf(key.indexOf(column) + 1), model.line("primaryKey"));
            }
            properties.add(property.node());
        }
        return new Rewrite(model)
                .text("name", name, models.line(name))
                .keep("description", "tags")
                .rename("title", "businessName")
                .rename("config", "customProperties")
                .list("properties", properties)
                .list(
                        "quality",
                        Stream.concat(
                                        model.items("quality").stream(),
                                        root.sections("quality").stream().map(DcsContract::rulesOfAnotherEngine))
                                .toList())
                .node();
    }

    /** Version 0.9 has one block of them for the whole contract. */
    private static Node rulesOfAnotherEngine(Section quality) {
        if (!quality.has("specification")) {
            return quality.mapping();
        }
        return new Rewrite(quality)
                .text("type", "custom", quality.line())
                .rename("type", "engine")
                .rename("specification", "implementation")
                .node();
    }
}
