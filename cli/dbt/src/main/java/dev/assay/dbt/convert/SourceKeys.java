package dev.assay.dbt.convert;

import dev.assay.api.lineage.Role;
import dev.assay.contracts.model.QualityRule.Severity;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.translate.Relation;
import dev.assay.engine.duckdb.SqlLineage;
import dev.assay.sql.lineage.Lineage;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the sources' keys, so that a load can be a source's whole table. A key is a column that is tested to be unique and
 * not NULL: on the source, or on a model that has each of its rows and copies the column.
 */
record SourceKeys(Import in, Tables tables, BuiltInTests builtIn) {
    static final String RULE = "key_is_unique";

    private record Tested(Table table, String column) {}

    void find(List<DbtNode> tests) {
        Set<Tested> filled = tested(tests, "not_null").collect(Collectors.toSet());
        tested(tests, "unique")
                .filter(filled::contains)
                .forEach(key -> key.table()
                        .relation()
                        .plainColumn(key.column())
                        .ifPresent(column -> follow(key.table(), column)));
    }

    /** A source's own tests come first. */
    private Stream<Tested> tested(List<DbtNode> tests, String name) {
        return tests.stream()
                .filter(test -> BuiltInTests.is(test, name))
                .sorted(Comparator.comparing(test -> !test.attachedNode().isEmpty()))
                .flatMap(test -> builtIn.subjectOf(test).map(table -> new Tested(table, test.columnName())).stream());
    }

    private void follow(Table table, String column) {
        if (table.relation().isDataset()) {
            set(table, column);
        } else if (table.reads().size() == 1) {
            Relation input = table.reads().get(0);
            Lineage lineage = SqlLineage.of(
                            in.settings(),
                            in.output().textOf(table.path() + ".sql"),
                            Map.of(input.table(), input.schema()))
                    .lineage();
            lineage.columns().stream()
                    .filter(each -> each.name().equals(column) && each.origins().size() == 1)
                    .map(each -> each.origins().get(0))
                    .filter(origin -> origin.role() == Role.COPIED
                            && origin.path().size() == 1
                            && lineage.rows().isEmpty())
                    .forEach(origin -> tables.named(input.table())
                            .ifPresent(above -> follow(above, origin.path().get(0))));
        }
    }

    private void set(Table source, String column) {
        Draft contract = source.contract();
        if (!source.isSeed()
                && contract.key.isEmpty()
                && BuiltInTests.typeOf(source.relation(), column).isPrimitiveType()) {
            contract.key.add(column);
            // The table keeps one row of each key, whatever came, so no later test could fail.
            String repeats = "select count(*) - count(distinct " + in.duckDb().name(column) + ") from {batch}";
            contract.rules.add(TestSql.rule(RULE, "", repeats, TestSql.ANY, Severity.ERROR));
        }
    }
}
