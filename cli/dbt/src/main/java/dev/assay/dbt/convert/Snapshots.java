package dev.assay.dbt.convert;

import dev.assay.api.query.TableColumn;
import dev.assay.core.ColumnNames;
import dev.assay.core.Layer;
import dev.assay.dbt.manifest.Config;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.translate.Adapter;
import dev.assay.dbt.translate.Relation;
import dev.assay.dbt.translate.Translator;
import dev.assay.dbt.translate.Translator.Translated;
import dev.assay.engine.duckdb.DuckTypes;
import dev.assay.models.ModelHistory;
import dev.assay.tables.Layouts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Makes three tables of a snapshot: its SELECT with a history, a seed with dbt's versions, and a model that joins them. */
record Snapshots(Import in) {
    private static final String KEY = "dbt_unique_key";

    /** The last is the one that stands for the snapshot. */
    List<Table> tables(DbtNode node, Translated select) {
        Config config = node.settings();
        SnapshotSql.requireKnown(config);
        Models models = new Models(in);
        List<String> columns = select.columns().stream().map(TableColumn::name).toList();
        List<String> key = config.uniqueKey().stream()
                .flatMap(written -> columns.stream().filter(written.replace("\"", "")::equalsIgnoreCase))
                .toList();
        boolean plainKey = key.size() == config.uniqueKey().size();
        Table current = models.table(node, in.names().currentOf(node), plainKey ? select : keyed(select, config));
        current.contract().key.addAll(plainKey ? key : List.of(KEY));
        current.contract().history = true;
        current.contract().served = current.relation().table().layer() == Layer.SILVER;

        Optional<Table> past = Optional.of(node)
                .filter(any -> !in.project().catalog().columnsOf(node).isEmpty())
                .map(new Datasets(in)::past);
        List<String> dropped = past.stream()
                .flatMap(table -> Layouts.cells(table.relation().schema()).stream())
                .filter(name -> Stream.concat(
                                columns.stream(), SnapshotSql.META.stream().map(config::metaColumn))
                        .noneMatch(name::equalsIgnoreCase))
                .toList();
        String clock = past.map(table ->
                        table.relation().schema().caseInsensitiveFindField(config.metaColumn("dbt_valid_from")))
                .map(column -> DuckTypes.of(column.type()))
                .orElse("TIMESTAMP");
        Relation history = historyOf(current.relation());
        Translated joined = new Translator(Adapter.DUCKDB, in.settings(), in.duckDb())
                .resolve(
                        new SnapshotSql(config, quoted(columns), quoted(dropped), clock).text(past.isPresent()),
                        table -> table.name().equals(SnapshotSql.HISTORY)
                                ? history
                                : past.orElseThrow().relation())
                .tried();
        Table whole = models.table(node, in.names().of(node), joined);
        whole.contract().describe(node);
        in.note(
                Note.Kind.DIFFERENT,
                node,
                node.name() + " takes a version at each build of "
                        + current.relation().table() + ", and so after each load."
                        + past.map(table -> " dbt's versions are the seed " + table.contract().name
                                        + ": keep it out of version control if it holds personal data.")
                                .orElse(""));
        return Stream.of(
                        past.stream(),
                        Stream.of(current),
                        Stream.of(new Table(
                                whole.relation(),
                                whole.path(),
                                whole.contract(),
                                Stream.concat(whole.reads().stream(), Stream.of(current.relation()))
                                        .toList())))
                .flatMap(tables -> tables)
                .toList();
    }

    /** A history's key is made of columns, and dbt's may be an expression. */
    private Translated keyed(Translated select, Config config) {
        String sql = "select *, to_json(row(%s)) as %s from (\n%s\n)"
                .formatted(String.join(", ", config.uniqueKey()), KEY, select.sql());
        return new Translated(sql, select.reads(), select.columns(), select.dialect(), select.volatility());
    }

    private List<String> quoted(List<String> names) {
        return names.stream().map(in.duckDb()::name).toList();
    }

    private static Relation historyOf(Relation current) {
        List<NestedField> columns = new ArrayList<>(current.schema().columns());
        int id = current.schema().highestFieldId();
        columns.add(NestedField.optional(id + 1, ColumnNames.VALID_FROM, Types.TimestampType.withZone()));
        columns.add(NestedField.optional(id + 2, ColumnNames.VALID_TO, Types.TimestampType.withZone()));
        return new Relation(
                ModelHistory.tableOf(current.table()).orElseThrow(), new Schema(columns), List.of(), current.altered());
    }
}
