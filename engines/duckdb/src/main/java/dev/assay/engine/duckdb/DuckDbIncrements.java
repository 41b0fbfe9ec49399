package dev.assay.engine.duckdb;

import dev.assay.contracts.diff.Change;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Increments;
import dev.assay.engine.Select;
import dev.assay.sql.incremental.Derivation;
import dev.assay.sql.incremental.Trail;
import dev.assay.sql.incremental.Version;
import dev.assay.tables.Partition;
import dev.assay.tables.Partitioning;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The trails are made of the user's expressions, so they run in the model's confined session. Another one stages the result. */
record DuckDbIncrements(EngineSettings settings, Cancellation cancellation, Select model) implements Increments {
    @Override
    public Traced trace() {
        return Derivations.of(model, settings, cancellation);
    }

    @Override
    public Optional<Staged> stage(
            Derivation derivation, Map<TableName, Change> changes, TableTransaction target, long mostRows) {
        List<Trail> trails = changes.keySet().stream()
                .flatMap(table -> Objects.requireNonNull(derivation.followed().get(table)).stream())
                .toList();
        try (Session session = Session.open(settings, cancellation).unordered()) {
            Path folder = session.newFolder();
            Path difference = folder.resolve("difference.parquet");
            Path positions = folder.resolve("positions.parquet");
            try (UserSql select = UserSql.bind(settings, cancellation, model.sql(), model.scope(), confined -> {
                defineVersions(confined.unordered().findingPositions(), trails, changes);
                confined.run("CREATE VIEW %s AS FROM %s"
                        .formatted(RerunSql.STORED, ParquetSql.scanBesidePositions(confined, target.baseFiles())));
                return List.of(folder.toString());
            })) {
                RerunSql rerun = new RerunSql(select.session(), target.schema(), mostRows);
                if (!UserSql.blamingTheSql(() -> rerun.write(trails, difference, positions))) {
                    return Optional.empty();
                }
            }
            // With the rows, or the next model and the copy would each pick them out of the whole table again.
            Staging.deletes(session, target, "(FROM " + ParquetSql.read(positions) + ")", true);
            Staging.rows(session, target, ChangeSql.spelledOut(ParquetSql.read(difference), 1));
            return Optional.of(new Staged(
                    target.stagedRows(),
                    target.stagedDeletes(),
                    partitions(session, target.partitioning(), ParquetSql.read(difference))));
        }
    }

    private void defineVersions(Session session, List<Trail> trails, Map<TableName, Change> changes) {
        Map<TableName, String> changed = new TreeMap<>();
        changes.forEach((name, change) -> {
            String signed = ChangeSql.signed(session, change.rows());
            // To net them is to read every column, and a trail may need only one.
            String rows = change.rows().hasRewrites()
                    ? ChangeSql.net(signed, change.rows().schema())
                    : signed;
            changed.put(
                    name,
                    WholeDecimals.asIntegers(
                            "(SELECT * EXCLUDE (%s) FROM %s)".formatted(ChangeSql.TIMES, rows),
                            change.rows().schema()));
        });
        Derivations.define(session, Version.CHANGED, changed);
        if (trails.toString().contains(Version.OLD.catalog())) {
            Map<TableName, String> old = new TreeMap<>();
            model.scope().tables().forEach((name, now) -> {
                PlannedFiles files = Optional.ofNullable(changes.get(name))
                        .map(Change::before)
                        .orElse(now);
                old.put(name, WholeDecimals.asIntegers(ParquetSql.scan(session, files), files.schema()));
            });
            Derivations.define(session, Version.OLD, old);
        }
    }

    private static Set<Partition> partitions(Session session, Partitioning partitioning, String rows) {
        if (!partitioning.isPartitioned()) {
            return Set.of();
        }
        PartitionSql keys = new PartitionSql(session, partitioning);
        return new HashSet<>(session.list("SELECT DISTINCT " + keys.keys() + " FROM " + rows + " r", keys::read));
    }
}
