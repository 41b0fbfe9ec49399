package dev.assay.dbt.convert;

import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.report.Report.Resource;
import dev.assay.dbt.translate.CompiledSql;
import dev.assay.dbt.translate.FullRefresh;
import dev.assay.dbt.translate.Relation;
import dev.assay.dbt.translate.RunSql;
import dev.assay.dbt.translate.Translator;
import dev.assay.dbt.translate.Unconvertible;
import dev.assay.sql.tree.TableRef;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** Converts dbt's sources, seeds, models and snapshots, each after those that it reads. */
final class Tables {
    private final Import in;
    private final Datasets datasets;
    private final Models models;
    private final List<Table> all = new ArrayList<>();
    private final Map<String, Table> converted = new HashMap<>();
    /** What their readers would call them, for SQL that a person can finish. */
    private final Map<String, Relation> failed = new HashMap<>();

    /** Longest first, since a path may also stand within a call that reads it. */
    private final List<DbtNode> ofFiles;

    private final Set<String> underWay = new HashSet<>();

    Tables(Import in) {
        this.in = in;
        this.datasets = new Datasets(in);
        this.models = new Models(in);
        this.ofFiles = in.project().manifest().all("source").stream()
                .filter(DbtNode::readsFiles)
                .sorted(Comparator.comparing(source -> -source.relationName().length()))
                .toList();
        in.project().manifest().all("seed", "source", "model", "snapshot").forEach(this::relationOf);
        for (DbtNode source : in.project().manifest().all("source")) {
            Optional<Table> table = of(source);
            table.ifPresent(found -> {
                found.contract().describe(source);
                datasets.promiseFreshness(source, found);
            });
            if (!in.names().ownerOf(source).uniqueId().equals(source.uniqueId())) {
                table.ifPresentOrElse(
                        found -> in.converted(
                                Resource.SOURCE,
                                source,
                                found.relation().table().toString()),
                        () -> in.notConverted(
                                Resource.SOURCE,
                                source,
                                new Unconvertible.ByItsInput(in.names().of(source)),
                                ""));
            }
        }
    }

    List<Table> all() {
        return all;
    }

    /** Empty if it was not converted. */
    Optional<Table> of(DbtNode node) {
        return Optional.ofNullable(converted.get(in.names().ownerOf(node).uniqueId()));
    }

    Optional<Table> ofId(String id) {
        return Stream.of(
                        in.project().manifest().nodes(), in.project().manifest().sources())
                .flatMap(nodes -> Stream.ofNullable(nodes.get(id)))
                .findFirst()
                .flatMap(this::of);
    }

    Optional<Table> named(TableName name) {
        return all.stream()
                .filter(table -> table.relation().table().equals(name))
                .findFirst();
    }

    /** @param sql the node's own, or made from that */
    Translator.Resolved resolve(DbtNode node, String sql) {
        String plain = sql;
        for (DbtNode source : ofFiles) {
            plain = plain.replace(
                    source.relationName(),
                    Stream.of(source.database(), source.schema(), source.identifier())
                            .map(in.duckDb()::name)
                            .collect(Collectors.joining(".")));
        }
        return in.translator().resolve(plain, table -> relationOf(nodeOf(table, node)));
    }

    /** It throws unless all that the SELECT reads has been converted. */
    Translator.Translated tried(Translator.Resolved select) {
        select.reads().stream().filter(failed::containsValue).findFirst().ifPresent(read -> {
            throw new Unconvertible.ByItsInput(read.table().name());
        });
        return select.tried();
    }

    private DbtNode nodeOf(TableRef.Table table, DbtNode reader) {
        String written = Stream.of(table.catalog(), table.schema(), table.name())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("."));
        DbtNode node = in.names()
                .find(table)
                .orElseThrow(
                        () -> new Unconvertible(
                                "It reads " + written
                                        + ", which is no model, seed or source of the project. Declare it as a source, and import again."));
        if (node.uniqueId().equals(reader.uniqueId())) {
            throw new Unconvertible("It reads its own table, and a model is a function of its inputs."
                    + (in.project().invocation().fullRefresh()
                            ? ""
                            : " If only an incremental run does so: " + FullRefresh.ADVICE));
        }
        if (underWay.contains(node.uniqueId())) {
            throw new Unconvertible("It reads " + written + ", which is built from it.");
        }
        return node;
    }

    private Relation relationOf(DbtNode wanted) {
        DbtNode node = in.names().ownerOf(wanted);
        String id = node.uniqueId();
        if (!converted.containsKey(id) && !failed.containsKey(id)) {
            underWay.add(id);
            convert(node);
            underWay.remove(id);
        }
        return of(node).map(Table::relation)
                .or(() -> Optional.ofNullable(failed.get(id)))
                .orElseThrow();
    }

    private void convert(DbtNode node) {
        Resource resource = Resource.valueOf(node.resourceType().toUpperCase(Locale.ROOT));
        Optional<Translator.Resolved> select = Optional.empty();
        try {
            List<Table> tables;
            if (node.is("seed") || node.is("source")) {
                tables = List.of(node.is("seed") ? datasets.seed(node) : datasets.source(node));
            } else if (node.language().equals("python")) {
                throw new Unconvertible("It is Python, and a model is SQL.");
            } else {
                select = Optional.of(resolve(
                        node,
                        FullRefresh.of(
                                CompiledSql.withoutEphemerals(RunSql.of(node, in.project())), node, in.project())));
                Translator.Translated translated = tried(select.get());
                tables = node.is("model")
                        ? List.of(models.model(node, translated))
                        : new Snapshots(in).tables(node, translated);
                models.finish(node, translated, tables.get(tables.size() - 1).contract());
            }
            Table own = tables.get(tables.size() - 1);
            all.addAll(tables);
            converted.put(node.uniqueId(), own);
            if (in.names().needsPlainName(node)) {
                all.add(models.latest(node, own));
            }
            in.converted(resource, node, own.relation().table().toString());
        } catch (Unconvertible e) {
            leaveOut(node, resource, select, e);
        }
    }

    private void leaveOut(DbtNode node, Resource resource, Optional<Translator.Resolved> select, Unconvertible why) {
        boolean dataset = node.is("seed") || node.is("source");
        TableName table = new TableName(
                dataset
                        ? Layer.SILVER
                        : models.layerOf(
                                node, select.map(Translator.Resolved::reads).orElse(List.of())),
                in.names().of(node));
        failed.put(node.uniqueId(), new Relation(table, new Schema(), List.of(), List.of()));
        if (dataset || node.language().equals("python")) {
            in.notConverted(resource, node, why, "");
            return;
        }
        String path = Models.UNCONVERTED + models.pathOf(node, table) + ".sql";
        in.output()
                .text(
                        path,
                        select.map(Translator.Resolved::untried)
                                .orElseGet(() -> CompiledSql.tidy(node.compiledCode(), in.adapter())));
        in.notConverted(resource, node, why, " Its SQL is in " + path + ".");
    }
}
