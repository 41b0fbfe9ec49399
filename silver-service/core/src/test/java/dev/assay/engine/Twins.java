package dev.assay.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Verdict;
import dev.assay.contracts.model.TableSettings.EngineName;
import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import dev.assay.silver.LiveMajor;
import dev.assay.silver.TestLake;
import dev.assay.tables.Stamp;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Two lakes that take the same steps, one on the engine under test and one on DuckDB, and must never differ. */
public final class Twins {
    public final TestLake tested;
    private final TestLake reference;

    public Twins(TestLake tested, Path referenceFolder) {
        this.tested = tested;
        this.reference = new TestLake(referenceFolder);
    }

    /** For a step whose result says nothing. */
    public Twins set(Consumer<TestLake> step) {
        step.accept(tested);
        step.accept(reference);
        return this;
    }

    public <T> T both(Function<TestLake, T> step) {
        T result = step.apply(tested);
        T expected = step.apply(reference);
        if (result instanceof ModelOutcome) {
            // Each engine has its own reason to build a model whole.
            assertThat(result)
                    .usingRecursiveComparison()
                    .ignoringFields("recomputed.because")
                    .isEqualTo(expected);
        } else {
            assertThat(result).isEqualTo(expected);
        }
        return result;
    }

    /** Takes the step, and compares every table of the current dataset after it. */
    public <T> T change(Function<TestLake, T> step) {
        T result = both(step);
        String name = tested.major.dataset().name();
        List<TableName> tables =
                new ArrayList<>(List.of(TableName.bronze(name), tested.major.silver(), tested.major.quarantine()));
        tables.addAll(LiveMajor.companionsOf(name, tested.major.version().major()));
        tables.stream().filter(table -> reference.lake.find(table).isPresent()).forEach(this::rows);
        return result;
    }

    public Verdict load(String... files) {
        return change(lake -> lake.load(files));
    }

    public List<String> rows(String sql) {
        return both(lake -> lake.rows(sql));
    }

    /** In order, once their schemas and partitions are found equal. */
    public List<String> rows(TableName table) {
        both(lake -> lake.lake.get(table).schema().asStruct());
        both(lake -> lake.lake.get(table).partitions().stream()
                .map(each -> each.files().get(0).partition().toString())
                .sorted()
                .toList());
        return rows("FROM " + table + " ORDER BY ALL");
    }

    /** So that a test cannot pass by leaving its work to another engine. */
    public EngineName lastEngineOf(String table) {
        return tested.lake
                .get(TableName.parse(table))
                .ofSnapshot(Stamp.ENGINE)
                .map(label -> Labelled.find(EngineName.class, label).orElseThrow())
                .orElse(EngineName.DUCKDB);
    }
}
