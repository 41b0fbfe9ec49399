package dev.assay.engine.spark;

import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.ColumnNames;
import dev.assay.engine.Arrival;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Reference;
import dev.assay.engine.spark.dialect.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Rejects the rows whose foreign key names no parent. As in SQL, a key with a NULL in it names none and needs none. */
record Orphans(Job job, EngineSettings settings, Values values, String judged) {
    /**
     * Returns a view like the judged one. Only rows that are otherwise good are looked up, so that a parent's arrival never
     * outdates another row's reasons.
     *
     * @param firstRule the number of the first reference's rule
     */
    String reject(List<Reference> references, int firstRule) {
        StringBuilder joins = new StringBuilder();
        for (int i = 0; i < references.size(); i++) {
            List<String> columns = references.get(i).columns();
            joins.append(" LEFT JOIN (SELECT *, %s AS rule FROM %s) m%s ON _broken IS NULL AND NOT gone"
                    .formatted(firstRule + i, missing(references.get(i)), i));
            for (int k = 0; k < columns.size(); k++) {
                joins.append(" AND %s = m%s.k%s".formatted(values.of(columns.get(k)), i, k));
            }
        }
        String lacking = Sql.list(references.size(), i -> "m" + i + ".rule");
        String view = job.newName("placed");
        job.keep(
                view,
                "SELECT %1$s, _batch_id, _row, gone, _cells, if(coalesce(%2$s) IS NULL, _broken, array_compact(array(%2$s))) AS _broken FROM %3$s"
                        .formatted(values.all(), lacking, judged + joins));
        return view;
    }

    /** A subquery of the keys that have no parent, as {@code k0}, {@code k1} and so on. */
    private String missing(Reference reference) {
        String good = "(SELECT * FROM " + judged + " WHERE _broken IS NULL AND NOT gone)";
        List<String> columns = reference.columns();
        String missing = "(SELECT DISTINCT %s FROM %s WHERE %s)"
                .formatted(
                        Sql.list(columns.size(), k -> values.of(columns.get(k)) + " AS k" + k),
                        good,
                        columns.stream()
                                .map(name -> values.of(name) + " IS NOT NULL")
                                .collect(Collectors.joining(" AND ")));
        if (!reference.ownTargets().isEmpty()) {
            missing = without(missing, columns, values.dataset(), reference.ownTargets(), good, values::of);
        }
        for (Reference.Parent parent : reference.parents()) {
            Scan silver = Scan.of(job, parent.silver());
            missing = without(missing, columns, parent.dataset(), parent.targets(), silver.view(), silver::column);
            List<Arrival> batches = parent.accepted()
                    .map(earlier -> earlier.rows().batchesAfter(0))
                    .orElse(List.of());
            if (!batches.isEmpty() && job.count(missing) > 0) {
                missing = without(
                        missing,
                        columns,
                        parent.dataset(),
                        parent.targets(),
                        everAccepted(parent.dataset(), parent.accepted().orElseThrow(), batches),
                        new Values(parent.dataset())::of);
            }
        }
        return missing;
    }

    /** Parents that silver no longer holds are read from bronze. */
    private String everAccepted(Dataset parent, Reference.Earlier earlier, List<Arrival> batches) {
        return """
                (SELECT * FROM %s
                 LEFT ANTI JOIN (SELECT * FROM %s WHERE size(array_except(_reasons, %s)) > 0) USING (_batch_id, _row)
                 WHERE NOT gone AND NOT %s)
                """.formatted(
                        new Verdicts(job, settings, parent)
                                .judge(earlier.rows().rowsOf(batches), "", false)
                                .view(),
                        Scan.of(job, earlier.rows().rejected())
                                .with(ColumnNames.BATCH_ID, ColumnNames.ROW, ColumnNames.REASONS),
                        Sql.array(earlier.excused()),
                        Verdicts.IS_DISMISSED);
    }

    private String without(
            String missing,
            List<String> columns,
            Dataset parent,
            List<String> targets,
            String parents,
            UnaryOperator<String> spelling) {
        List<String> same = new ArrayList<>();
        for (int k = 0; k < targets.size(); k++) {
            // A number and a text are compared as text, so that 007 is not 7.
            boolean asText = isText(values.dataset(), columns.get(k)) || isText(parent, targets.get(k));
            same.add((asText ? "CAST(m.k%s AS STRING) = CAST(p.%s AS STRING)" : "m.k%s = p.%s")
                    .formatted(k, spelling.apply(targets.get(k))));
        }
        return "(SELECT * FROM %s m LEFT ANTI JOIN %s p ON %s)".formatted(missing, parents, String.join(" AND ", same));
    }

    private static boolean isText(Dataset dataset, String column) {
        return dataset.column(column).orElseThrow().type() == ColumnType.Scalar.TEXT;
    }
}
