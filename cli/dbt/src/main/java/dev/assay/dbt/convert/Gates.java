package dev.assay.dbt.convert;

import dev.assay.contracts.model.QualityRule.Severity;
import dev.assay.core.TableName;
import dev.assay.dbt.manifest.Config;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.report.Report.Resource;
import dev.assay.dbt.translate.CompiledSql;
import dev.assay.dbt.translate.Relation;
import dev.assay.dbt.translate.Translator;
import dev.assay.dbt.translate.Unconvertible;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes gates of dbt's data tests: checks that stop a table from being published, and take no row out of it. */
final class Gates {
    private final Import in;
    private final Tables tables;
    /** What each table is built after: what it reads, and what its gates do. */
    private final Map<TableName, Set<TableName>> after = new HashMap<>();

    Gates(Import in, Tables tables) {
        this.in = in;
        this.tables = tables;
        tables.all().forEach(table -> follow(table, table.reads()));
    }

    void convert() {
        List<DbtNode> tests = in.project().manifest().all("test");
        BuiltInTests builtIn = new BuiltInTests(in, tables);
        new SourceKeys(in, tables, builtIn).find(tests);
        for (DbtNode test : tests) {
            try {
                in.converted(Resource.TEST, test, convert(test, builtIn));
            } catch (Unconvertible e) {
                in.notConverted(Resource.TEST, test, e, "");
            }
        }
        in.project()
                .manifest()
                .all("model")
                .forEach(model -> tables.of(model).ifPresent(table -> builtIn.addConstraints(model, table)));
    }

    private String convert(DbtNode test, BuiltInTests builtIn) {
        Config config = test.settings();
        boolean stops = !config.severity().equalsIgnoreCase("warn");
        String condition = stops ? config.errorIf() : config.warnIf();
        String rows = CompiledSql.withoutEphemerals(test.compiledCode());
        Translator.Translated sql =
                tables.tried(tables.resolve(test, TestSql.query(rows, config, condition, in.adapter())));
        Optional<Table> subject = builtIn.subjectOf(test);
        Table host = hostAmong(sql.reads(), subject);
        follow(host, sql.reads());
        in.noteLosses(test, sql);
        if (config.storeFailures()) {
            in.note(
                    Note.Kind.NOT_CONVERTED,
                    test,
                    "store_failures of " + test.name() + ": a gate counts its rows, and keeps none.");
        }
        if (host.relation().isDataset() && !host.isSeed() && sql.reads().size() > 1) {
            in.note(
                    Note.Kind.DIFFERENT,
                    test,
                    test.name() + " runs only when " + host.contract().name
                            + " is loaded. Load its other tables first, or in one `assay deliver`.");
        }
        String on = " on " + host.relation().table();
        if (subject.filter(host::equals).isPresent()) {
            Optional<String> declared = builtIn.declare(test, host, sql.reads());
            if (declared.isPresent()) {
                return declared.get() + on;
            }
        } else if (subject.isPresent()) {
            in.note(
                    Note.Kind.DIFFERENT,
                    test,
                    test.name() + " is a gate" + on + ", which it reads too and which is built after "
                            + subject.get().relation().table() + ".");
        }
        host.contract()
                .rules
                .add(TestSql.rule(
                        test.name(),
                        test.description(),
                        sql.sql(),
                        condition,
                        stops ? Severity.ERROR : Severity.WARNING));
        if (stops && !TestSql.same(config.warnIf(), condition)) {
            String query = tables.tried(
                            tables.resolve(test, TestSql.query(rows, config, config.warnIf(), in.adapter())))
                    .sql();
            host.contract()
                    .rules
                    .add(TestSql.rule(test.name() + "_warning", "", query, config.warnIf(), Severity.WARNING));
        }
        return (stops ? "gate" : "warning") + on;
    }

    /** A gate is run when its table is built, so it goes on one that none of its other tables is built from. */
    private Table hostAmong(List<Relation> reads, Optional<Table> wished) {
        boolean datasetsAlone = reads.stream().allMatch(Relation::isDataset);
        return reads.stream()
                .filter(read -> datasetsAlone || !read.isDataset())
                .filter(read -> reads.stream()
                        .allMatch(other -> other.equals(read)
                                || (read.table()
                                                .layer()
                                                .modelsMayRead(other.table().layer())
                                        && (datasetsAlone
                                                || !upstreamOf(other.table()).contains(read.table())))))
                .flatMap(read -> tables.named(read.table()).stream())
                .min(Comparator.comparing(table -> wished.filter(table::equals).isEmpty()))
                .orElseThrow(
                        () -> new Unconvertible("It reads no table of the project, so there is none for it to stop."));
    }

    private void follow(Table table, List<Relation> reads) {
        if (!table.relation().isDataset()) {
            after.computeIfAbsent(table.relation().table(), any -> new HashSet<>())
                    .addAll(reads.stream().map(Relation::table).collect(Collectors.toSet()));
        }
    }

    private Set<TableName> upstreamOf(TableName table) {
        Set<TableName> found = new HashSet<>();
        Deque<TableName> open = new ArrayDeque<>(List.of(table));
        while (!open.isEmpty()) {
            after.getOrDefault(open.pop(), Set.of()).stream().filter(found::add).forEach(open::add);
        }
        return found;
    }
}
