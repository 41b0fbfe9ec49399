package dev.assay.dbt.convert;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.contracts.export.YamlText;
import dev.assay.core.Json;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.report.Report.Resource;
import dev.assay.dbt.translate.Adapter;
import dev.assay.dbt.translate.Unconvertible;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes assay.yaml: the folders of views, the sources, and a consumer for each exposure. */
record ProjectSettings(Import in, Tables tables) {
    private static final String URL = "WAREHOUSE_URL";

    void write() {
        ObjectNode settings = Json.MAPPER.createObjectNode();
        addFoldersOfViews(settings);
        in.project().manifest().all("source").stream()
                .filter(source -> in.names().ownerOf(source).uniqueId().equals(source.uniqueId()))
                .forEach(source -> tables.of(source).ifPresent(table -> addSource(source, table, settings)));
        in.project().manifest().exposures().values().stream()
                .sorted(DbtNode.BY_ID)
                .forEach(exposure -> addConsumer(exposure, settings));
        if (!settings.isEmpty()) {
            in.output().text("assay.yaml", YamlText.of(settings));
        }
    }

    /** The widest folders that hold nothing else. Their models' contracts then need not say it. */
    private void addFoldersOfViews(ObjectNode settings) {
        TreeSet<String> folders = tables.all().stream()
                .filter(table -> table.contract().view)
                .map(table -> table.path().replaceFirst("[^/]*$", ""))
                .filter(folder -> folder.indexOf('/') < folder.length() - 1)
                .collect(Collectors.toCollection(TreeSet::new));
        for (String folder : folders) {
            List<Table> within = tables.all().stream()
                    .filter(table -> table.path().startsWith(folder))
                    .toList();
            if (within.stream().allMatch(table -> table.contract().view)) {
                settings.withObjectProperty("models")
                        .putObject(folder.substring(0, folder.length() - 1))
                        .put("materialized", "view");
                within.forEach(table -> table.contract().view = false);
            }
        }
    }

    private void addSource(DbtNode source, Table table, ObjectNode settings) {
        String dataset = table.contract().name;
        List<String> key = table.contract().key;
        String load = "`assay load " + dataset + " "
                + source.plainFile().orElse(source.readsFiles() ? dataset + ".parquet" : "FILE") + "`";
        String how = "Load it with " + load + ", or give it a source in assay.yaml.";
        if (source.readsFiles() && source.plainFile().isEmpty()) {
            how = "Assay would not read its files with DuckDB's options, so have DuckDB run `COPY (FROM "
                    + source.relationName() + ") TO '" + dataset + ".parquet'`, and then " + load + ".";
        } else if (in.adapter() == Adapter.POSTGRES && !key.isEmpty()) {
            // With no key, a source would bring no row that has changed.
            settings.withArrayProperty("sources")
                    .addObject()
                    .put("dataset", dataset)
                    .putObject("postgres")
                    .put("url", "${" + URL + "}")
                    .put(
                            "table",
                            in.duckDb().name(source.schema()) + "."
                                    + in.duckDb().name(source.identifier()));
            how = "Start the stack with " + URL + " set, run `assay source run " + dataset
                    + "`, and give that source a schedule in assay.yaml.";
        }
        in.note(
                Note.Kind.TO_DO,
                source,
                Import.labelOf(source) + " has no rows yet. " + how
                        + (key.isEmpty()
                                ? " No test shows its key, so each load ADDS its rows. If each will be the whole table, first give the contract a primaryKey and `loadMode: snapshot`, or put the file in seeds/ as "
                                        + dataset + "."
                                : " Each load is its whole table, by the key " + key.get(0) + "."));
    }

    private void addConsumer(DbtNode exposure, ObjectNode settings) {
        List<String> reads = exposure.parents().stream()
                .flatMap(id -> tables.ofId(id).stream())
                .map(table -> table.relation().table().toString())
                .distinct()
                .toList();
        if (reads.isEmpty()) {
            in.notConverted(
                    Resource.EXPOSURE, exposure, new Unconvertible("It depends on no table that was converted."), "");
            return;
        }
        exposure.parents().stream()
                .filter(id -> tables.ofId(id).isEmpty())
                .forEach(id -> in.note(
                        Note.Kind.DIFFERENT,
                        exposure,
                        exposure.name() + " also depends on " + id + ", which was not converted."));
        ObjectNode consumer =
                settings.withArrayProperty("consumers").addObject().put("name", exposure.name());
        ArrayNode read = consumer.putArray("reads");
        reads.forEach(read::add);
        Stream.ofNullable(exposure.owner())
                .flatMap(owner -> owner.email().stream())
                .filter(address -> address.matches("[\\w.+-]+@[\\w.-]+"))
                .forEach(address -> consumer.withArrayProperty("notify").add("mailto:" + address));
        in.converted(Resource.EXPOSURE, exposure, "consumer in assay.yaml");
    }
}
