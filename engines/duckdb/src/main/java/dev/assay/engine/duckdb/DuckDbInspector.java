package dev.assay.engine.duckdb;

import dev.assay.api.environments.Difference;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Inspector;
import dev.assay.formats.values.Deviations;
import dev.assay.formats.values.Survey;
import dev.assay.formats.values.TextOrder;
import dev.assay.sql.guard.Volatility;
import dev.assay.tables.PlannedFiles;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;

record DuckDbInspector(EngineSettings settings, Cancellation cancellation) implements Inspector {
    /** A session pins the copies of all the files that it has read. */
    private static final int FILES_PER_SESSION = 16;

    private static final Map<TypeID, String> TOLERANCES = Map.of(TypeID.DOUBLE, "1e-9", TypeID.FLOAT, "1e-6");

    @Override
    public List<String> unreadable(Map<String, Long> rowsByFile) {
        List<String> unreadable = new ArrayList<>();
        Iterator<Map.Entry<String, Long>> files = rowsByFile.entrySet().iterator();
        while (files.hasNext()) {
            try (Session session = Session.open(settings, cancellation).unordered()) {
                for (int read = 0; read < FILES_PER_SESSION && files.hasNext(); read++) {
                    Map.Entry<String, Long> file = files.next();
                    if (!gives(session, file.getKey(), file.getValue())) {
                        unreadable.add(file.getKey());
                        // Damaged bytes can leave DuckDB refusing every further statement.
                        break;
                    }
                }
            }
        }
        return unreadable;
    }

    static boolean gives(Session session, String file, long rows) {
        String sql = "SELECT count(*), bit_xor(hash(*COLUMNS(*))) FROM read_parquet(%s, hive_partitioning = false)"
                .formatted(Sql.texts(session.paths(List.of(file))));
        try {
            return session.count(sql) == rows;
        } catch (Session.Failure e) {
            if (e.engineMessage().startsWith("Out of Memory Error")) {
                throw e;
            }
            return false;
        }
    }

    @Override
    public Map<Long, Long> rowsByBatch(PlannedFiles rows) {
        Map<Long, Long> counts = new TreeMap<>();
        try (Session session = Session.open(settings, cancellation).unordered()) {
            session.forEach(
                    "SELECT _batch_id, count(*) FROM " + ParquetSql.scan(session, rows) + " GROUP BY 1",
                    row -> counts.put(row.getLong(1), row.getLong(2)));
        }
        return counts;
    }

    @Override
    public Optional<Difference> compare(
            PlannedFiles stored, PlannedFiles expected, Set<String> ignored, Floats floats) {
        List<NestedField> columns = expected.schema().columns().stream()
                .filter(column -> !ignored.contains(column.name()))
                .toList();
        try (Session session = Session.open(settings, cancellation).unordered()) {
            define(session, "stored", stored, columns);
            define(session, "expected", expected, columns);
            long storedRows = session.count("SELECT count(*) FROM stored");
            long expectedRows = session.count("SELECT count(*) FROM expected");
            long all = Math.max(storedRows, expectedRows);
            long shared = shared(session, columns, floats, all);
            if (shared == all) {
                return Optional.empty();
            }
            return Optional.of(new Difference(
                    expectedRows - shared,
                    storedRows - shared,
                    columns.stream()
                            .filter(column -> shared(session, List.of(column), floats, all) != all)
                            .map(NestedField::name)
                            .toList()));
        }
    }

    @Override
    public List<Survey.Settlement> conventions(Dataset dataset, Engine.BronzeRows bronze) {
        try (Session session = Session.open(settings, cancellation).unordered()) {
            CellReaders.define(session, dataset.columns());
            CheckSql check = new CheckSql(dataset);
            Engine.BronzeRows telling = bronze.in(check.only(Conventions.detectedIn(dataset), bronze.files()));
            Unsealing.of(telling).prepare(session, settings.keys());
            return Conventions.clues(session, check, telling).settlements();
        }
    }

    @Override
    public Deviations deviations(Dataset dataset, Engine.BronzeRows bronze) {
        return new DeviationSql(settings, cancellation, dataset).find(bronze);
    }

    @Override
    public long misorderedKeys(Dataset dataset, PlannedFiles batch, PlannedFiles stored) {
        try (Session session = Session.open(settings, cancellation).unordered()) {
            session.define(
                    "assay_misordered",
                    (pair, split) -> pair != null
                                    && TextOrder.misleads(
                                            pair.substring(0, pair.offsetByCodePoints(0, split)),
                                            pair.substring(pair.offsetByCodePoints(0, split)))
                            ? ""
                            : null);
            return session.count("""
                    WITH batch AS (SELECT %1$s, %2$s FROM %3$s),
                         versions AS (FROM batch UNION SELECT %1$s, %2$s FROM %4$s SEMI JOIN batch USING (%1$s))
                    SELECT count(DISTINCT k)
                    FROM (SELECT row(%1$s) AS k, %2$s AS later, lag(%2$s) OVER (PARTITION BY %1$s ORDER BY %2$s) AS earlier FROM versions)
                    WHERE CASE WHEN earlier IS NOT NULL THEN assay_misordered(earlier || later, length(earlier)::INTEGER) END IS NOT NULL
                    """.formatted(
                            Sql.names(dataset.key()),
                            Sql.name(Objects.requireNonNull(dataset.load().sequenceBy())),
                            ParquetSql.scan(session, batch),
                            ParquetSql.scan(session, stored)));
        }
    }

    @Override
    public Optional<String> volatility(String sql) {
        return Volatility.in(UserSql.parse(settings, sql));
    }

    /** The constant leaves something to group by where every column is ignored. */
    private void define(Session session, String view, PlannedFiles files, List<NestedField> columns) {
        session.run("CREATE VIEW %s AS SELECT 1 AS one%s FROM %s"
                .formatted(
                        view,
                        columns.stream()
                                .map(column -> ", " + Sql.name(column.name()) + " AS " + alias(column))
                                .collect(Collectors.joining()),
                        new Unsealing(files, "true").opened(session, settings.keys())));
    }

    /** How many rows both have, going by these columns. */
    private static long shared(Session session, List<NestedField> columns, Floats floats, long all) {
        long exactly = session.count("""
                SELECT coalesce(sum(least(here, there)), 0)::BIGINT
                FROM (SELECT count_if(side = 0) AS here, count_if(side = 1) AS there
                      FROM (SELECT 0 AS side, %1$s FROM stored UNION ALL SELECT 1, %1$s FROM expected) GROUP BY %1$s)
                """.formatted(aliases(columns)));
        List<NestedField> loose = columns.stream()
                .filter(column -> TOLERANCES.containsKey(column.type().typeId()))
                .toList();
        if (exactly == all || floats == Floats.EXACT || loose.isEmpty()) {
            return exactly;
        }
        String strict = aliases(
                columns.stream().filter(column -> !loose.contains(column)).toList());
        long nearly = session.count("""
                SELECT count(*)
                FROM (SELECT *, row_number() OVER (PARTITION BY %1$s ORDER BY %2$s) AS place FROM stored) a
                JOIN (SELECT *, row_number() OVER (PARTITION BY %1$s ORDER BY %2$s) AS place FROM expected) b
                ON a.place = b.place %3$s WHERE true %4$s
                """.formatted(
                        strict,
                        aliases(loose),
                        columns.stream()
                                .filter(column -> !loose.contains(column))
                                .map(column -> " AND a.%1$s IS NOT DISTINCT FROM b.%1$s".formatted(alias(column)))
                                .collect(Collectors.joining()),
                        loose.stream().map(DuckDbInspector::isClose).collect(Collectors.joining())));
        return Math.max(exactly, nearly);
    }

    private static String isClose(NestedField column) {
        return """
                 AND (a.%1$s IS NOT DISTINCT FROM b.%1$s
                      OR (isfinite(a.%1$s) AND isfinite(b.%1$s) AND abs(a.%1$s - b.%1$s) <= %2$s * greatest(1, abs(a.%1$s))))
                """.formatted(alias(column), TOLERANCES.get(column.type().typeId()));
    }

    private static String aliases(List<NestedField> columns) {
        return columns.stream().map(column -> ", " + alias(column)).collect(Collectors.joining("", "one", ""));
    }

    private static String alias(NestedField column) {
        return "c" + column.fieldId();
    }
}
