package dev.assay.dbt.convert;

import dev.assay.api.query.TableColumn;
import dev.assay.core.AssayException;
import dev.assay.core.ColumnNames;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.translate.Adapter;
import dev.assay.dbt.translate.CompiledSql;
import dev.assay.dbt.translate.Relation;
import dev.assay.dbt.translate.Translator.Translated;
import dev.assay.engine.duckdb.ForeignTables;
import dev.assay.models.DeclaredShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** Makes a model of a SELECT that has been translated: its layer, its file and the start of its contract. */
record Models(Import in) {
    static final String UNCONVERTED = "unconverted/";

    private static final String PREPARING = "staging|stg|base|intermediate|int|bronze|silver|raw|src|sources?";

    /** Silver for what prepares data, as long as it reads nothing but silver. */
    Layer layerOf(DbtNode node, List<Relation> reads) {
        return prepares(node) && reads.stream().allMatch(read -> read.table().layer() == Layer.SILVER)
                ? Layer.SILVER
                : Layer.GOLD;
    }

    String pathOf(DbtNode node, TableName table) {
        String layer = table.layer().label() + "/";
        return layer + in.foldersOf(node).replaceFirst("(?i)^" + layer, "") + table.name();
    }

    Table model(DbtNode node, Translated select) {
        Table table = table(node, in.names().of(node), select);
        String materialized = node.settings().materialized();
        // A view in gold has no copy in PostgreSQL, where dbt's was read.
        table.contract().view = materialized.equals("ephemeral") || (materialized.equals("view") && prepares(node));
        table.contract().describe(node);
        if (materialized.equals("incremental")) {
            in.note(
                    Note.Kind.DIFFERENT,
                    node,
                    "It is the SQL of a full refresh, and Assay finds out by itself what a change bears on. Rows that only dbt's table still has are not in it.");
        } else if (!materialized.matches("table|ephemeral") && !table.contract().view) {
            in.note(
                    Note.Kind.DIFFERENT,
                    node,
                    "It was materialized as " + materialized + ", and is a table"
                            + (table.relation().table().layer() == Layer.GOLD ? " with a copy in PostgreSQL." : "."));
        }
        if (!table.contract().name.equalsIgnoreCase(node.alias())) {
            in.note(
                    Note.Kind.DIFFERENT,
                    node,
                    "Its table is " + table.relation().table() + ", since " + node.alias()
                            + " is taken or no valid name.");
        }
        return table;
    }

    /** Writes its SQL. */
    Table table(DbtNode node, String name, Translated select) {
        TableName table = new TableName(layerOf(node, select.reads()), name);
        String sql = storable(node, select);
        Schema schema = in.translator().schema(sql, select.reads());
        Draft draft = new Draft(name, false);
        draft.binding = node.is("model") && node.settings().enforcesContract();
        Set<String> declared = new HashSet<>();
        for (NestedField column : schema.columns()) {
            if (!ColumnNames.isReserved(column.name()) && declared.add(ColumnNames.matchKey(column.name()))) {
                draft.fields.put(
                        column.name(), new Draft.Field(draft.binding ? ColumnTypes.declared(column.type()) : null));
            }
        }
        Schema stored = new DeclaredShape(draft.dataset()).table(schema);
        in.output().text(pathOf(node, table) + ".sql", CompiledSql.comments(node) + sql);
        return new Table(
                new Relation(table, stored, List.of(), altered(node, select, stored)),
                pathOf(node, table),
                draft,
                select.reads());
    }

    /** What a model or a snapshot has besides its SELECT. */
    void finish(DbtNode node, Translated select, Draft contract) {
        in.noteLosses(node, select);
        select.volatility().ifPresent(cause -> {
            String depends = "It depends on the clock or on chance (" + cause + ")";
            if (node.is("model") && select.reads().isEmpty()) {
                // No load would ever build it again.
                contract.schedule = "@daily";
                contract.view = false;
                in.note(
                        Note.Kind.DIFFERENT,
                        node,
                        depends + " and reads no table, so it has the schedule @daily, in UTC.");
            } else {
                in.note(
                        Note.Kind.TO_DO,
                        node,
                        depends
                                + ", and is built only when its inputs change. To build it each night, give it the setting `schedule`.");
            }
        });
    }

    /** Assay's name without a version means the oldest, and dbt's the latest. */
    Table latest(DbtNode node, Table versioned) {
        Relation read = versioned.relation();
        Table plain = table(
                node,
                read.table().stem(),
                in.translator().resolve("select * from latest", any -> read).tried());
        plain.contract().view = true;
        plain.contract().binding = false;
        in.note(
                Note.Kind.DIFFERENT,
                node,
                plain.relation().table() + " is a view of its latest version, " + read.table() + ".");
        return plain;
    }

    private boolean prepares(DbtNode node) {
        return node.is("snapshot")
                || node.settings().materialized().equals("ephemeral")
                || node.name().matches("(?is)(" + PREPARING + ")_.*")
                || in.foldersOf(node).matches("(?is)(.*/)?([0-9]+[_-])?(" + PREPARING + ")/.*");
    }

    /** Iceberg has no intervals, for one. */
    private String storable(DbtNode node, Translated select) {
        List<TableColumn> odd = select.columns().stream()
                .filter(column -> ForeignTables.twinOf(column.type()).isEmpty())
                .toList();
        odd.forEach(column -> in.note(
                Note.Kind.DIFFERENT,
                node,
                column.name() + " is stored as text, since Iceberg has no " + column.type()
                        + ". Its readers cast it back."));
        return odd.isEmpty()
                ? select.sql()
                : "select * replace (%s) from (\n%s\n)"
                        .formatted(
                                odd.stream()
                                        .map(column -> "cast(%1$s as varchar) as %1$s"
                                                .formatted(in.duckDb().name(column.name())))
                                        .collect(Collectors.joining(", ")),
                                select.sql());
    }

    private List<Relation.Altered> altered(DbtNode node, Translated select, Schema stored) {
        Map<String, String> integers = formerIntegers(node, select);
        List<Relation.Altered> altered = new ArrayList<>();
        for (TableColumn column : select.columns()) {
            String was = column.type().matches("(BIG|HUGE)INT|DECIMAL\\(38,0\\)")
                    ? integers.getOrDefault(column.name().toLowerCase(Locale.ROOT), column.type())
                    : column.type();
            ColumnTypes.altered(column.name(), was, stored.asStruct().fieldType(column.name()))
                    .ifPresent(altered::add);
        }
        return altered;
    }

    /** Assay's integers are wider than the sources' were, and so are those that are made from them. */
    private Map<String, String> formerIntegers(DbtNode node, Translated select) {
        Map<String, String> types = new HashMap<>();
        in.project()
                .catalog()
                .columnsOf(node)
                .forEach(column -> types.put(
                        column.name().toLowerCase(Locale.ROOT), in.adapter().typeOf(column.type())));
        if (types.isEmpty()) {
            try {
                in.translator()
                        .columns(select.sql(), select.reads(), Relation::withFormerIntegers)
                        .forEach(column -> types.put(
                                column.name().toLowerCase(Locale.ROOT),
                                in.adapter() == Adapter.DUCKDB
                                        ? column.type()
                                        : column.type().replace("HUGEINT", "BIGINT")));
            } catch (AssayException e) {
                e.usersFault(); // Throws if the engine is at fault.
            }
        }
        types.values().removeIf(type -> !type.matches("INTEGER|(BIG|HUGE)INT"));
        return types;
    }
}
