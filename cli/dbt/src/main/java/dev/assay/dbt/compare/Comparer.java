package dev.assay.dbt.compare;

import dev.assay.api.registry.Project;
import dev.assay.core.AssayException;
import dev.assay.core.Folders;
import dev.assay.core.TableName;
import dev.assay.dbt.compare.Comparison.Outcome;
import dev.assay.dbt.compare.Comparison.Status;
import dev.assay.dbt.convert.Names;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.manifest.DbtProject;
import dev.assay.dbt.warehouse.Warehouse;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.ForeignTables;
import dev.assay.engine.duckdb.TwinRows;
import dev.assay.sandbox.modeltests.ProjectBuild;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds each of dbt's tables against the model of its name, as the project is now, with any edits by hand. */
public record Comparer(
        DbtProject dbt, Names names, Warehouse warehouse, ForeignTables duckDb, EngineSettings settings) {
    private static final Pattern CLOCK =
            Pattern.compile("(?i)\\b(current_(date|time|timestamp)\\b|(now|today)\\s*\\()");

    /** @param seeds their files, by their datasets */
    public Comparison compare(Project compiled, Map<String, Path> seeds, Optional<Published> stack) throws IOException {
        List<Outcome> outcomes = new ArrayList<>();
        try (ProjectBuild build = new ProjectBuild(
                compiled,
                settings,
                dataset -> seeds.containsKey(dataset) ? Optional.of(seeds.get(dataset)) : sourceRows(dataset))) {
            for (DbtNode node : dbt.manifest().all("model", "snapshot")) {
                Optional<TableName> table = build.models().stream()
                        .filter(model -> model.name().equals(names.of(node)))
                        .findFirst();
                outcomes.add(
                        table.isEmpty()
                                ? new Outcome(
                                        node.name(), null, Status.NOT_COMPARED, "the project has no such model", null)
                                : compare(node, table.get(), build, stack));
            }
        }
        outcomes.sort(Comparator.comparing(Outcome::status).thenComparing(each -> String.valueOf(each.table())));
        return new Comparison(
                outcomes.stream().allMatch(each -> each.status() == Status.EQUAL || each.status() == Status.EPHEMERAL),
                stack.isPresent(),
                outcomes);
    }

    private Outcome compare(DbtNode node, TableName table, ProjectBuild build, Optional<Published> stack)
            throws IOException {
        if (node.settings().materialized().equals("ephemeral")) {
            return new Outcome(node.name(), table, Status.EPHEMERAL, null, null);
        }
        Path file = newFile();
        try {
            Optional<String> theirs = warehouse.rowsOf(node);
            if (theirs.isEmpty()) {
                return new Outcome(
                        node.name(),
                        table,
                        Status.NOT_COMPARED,
                        "dbt's database has no " + node.schema() + "." + node.tableName() + "; run `dbt build`",
                        null);
            }
            if (stack.isPresent()) {
                stack.get().saveAsParquet(table, file);
            }
            String ours = stack.isPresent() ? ForeignTables.parquet(file) : duckDb.relationOf(build.rows(table));
            TwinRows.Result rows = duckDb.compare(ours, theirs.get());
            if (rows.equal()) {
                return new Outcome(node.name(), table, Status.EQUAL, null, rows);
            }
            if (node.is("snapshot") && node.settings().takesTimesFromTheClock()) {
                TwinRows.Result versions = duckDb.compare(withoutTimes(ours, node), withoutTimes(theirs.get(), node));
                if (versions.equal()) {
                    return new Outcome(
                            node.name(),
                            table,
                            Status.EQUAL,
                            "but for the times, which each tool takes from its own clock",
                            versions);
                }
            }
            return new Outcome(node.name(), table, Status.DIFFERS, hint(node, stack.isPresent()), rows);
        } catch (AssayException e) {
            return new Outcome(node.name(), table, Status.NOT_COMPARED, e.usersFault(), null);
        } finally {
            Folders.deleteTree(file);
        }
    }

    /** Whether a version has ended still counts. */
    private String withoutTimes(String versions, DbtNode snapshot) {
        UnaryOperator<String> column = usual -> duckDb.name(snapshot.settings().metaColumn(usual));
        return "(SELECT * EXCLUDE (%s, %s, %s) REPLACE (coalesce(%4$s > now() + INTERVAL 1 DAY, true) AS %4$s) FROM %5$s)"
                .formatted(
                        column.apply("dbt_scd_id"),
                        column.apply("dbt_updated_at"),
                        column.apply("dbt_valid_from"),
                        column.apply("dbt_valid_to"),
                        versions);
    }

    /** A cause that needs no fault of the import, in this model or above it. */
    private @Nullable String hint(DbtNode model, boolean published) {
        Set<String> seen = new HashSet<>();
        Deque<DbtNode> open = new ArrayDeque<>(List.of(model));
        while (!open.isEmpty()) {
            DbtNode node = open.pop();
            if (CLOCK.matcher(node.compiledCode()).find()) {
                return node.name() + " reads the clock, and dbt built it at another time.";
            } else if (node.settings().materialized().equals("incremental")) {
                return "dbt builds " + node.name()
                        + " incrementally, and may hold rows that a full refresh would not give.";
            } else if (node.is("snapshot")) {
                return published
                        ? "Each tool gives " + node.name()
                                + " the versions that it has seen, at the times of its own runs."
                        : "In this build " + node.name()
                                + " has its seed's versions and the present ones, and none from in between.";
            }
            node.parents().stream()
                    .filter(seen::add)
                    .flatMap(id -> Stream.ofNullable(dbt.manifest().nodes().get(id)))
                    .forEach(open::add);
        }
        return null;
    }

    private Optional<Path> sourceRows(String dataset) throws IOException {
        for (DbtNode source : dbt.manifest().all("source")) {
            // The file that the report says to load, so that it is read as it will be.
            Optional<Path> plain = source.plainFile()
                    .filter(any -> names.of(source).equals(dataset))
                    .map(dbt.packages().root()::resolve)
                    .filter(Files::isRegularFile);
            if (plain.isPresent()) {
                return plain;
            }
            Optional<String> rows = names.of(source).equals(dataset) ? warehouse.rowsOf(source) : Optional.empty();
            if (rows.isPresent()) {
                Path file = newFile();
                duckDb.writeParquet(rows.get(), file);
                return Optional.of(file);
            }
        }
        return Optional.empty();
    }

    private Path newFile() {
        return settings.scratch().resolve(UUID.randomUUID() + ".parquet");
    }
}
