package dev.assay.sandbox.modeltests;

import dev.assay.api.registry.Project;
import dev.assay.contracts.document.Section;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Fault;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Select;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.tables.Lake;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/** Runs models as a build does, behind the same guards and into the same types. Their errors get a file and a line. */
final class ModelRunner {
    private final EngineSettings settings;
    private final Lake lake;
    private final Map<String, List<ParsedSelect.Reference>> references = new HashMap<>();

    ModelRunner(EngineSettings settings) {
        this.settings = settings;
        this.lake = Lake.temporary(settings.scratch());
    }

    List<ParsedSelect.Reference> references(Project.File model) {
        return references.computeIfAbsent(
                model.path(),
                path -> placing(
                        model, () -> UserSql.parse(settings, model.content()).references()));
    }

    Schema schema(Project.File model, Map<TableName, PlannedFiles> inputs) {
        return placing(model, () -> bind(model.content(), inputs));
    }

    /** The transaction is never published or closed: its files go with the scratch folder. */
    PlannedFiles run(TableName table, Project.File model, Map<TableName, PlannedFiles> inputs) {
        TableTransaction transaction = lake.begin(table);
        return placing(model, () -> {
            new DuckDbEngine(settings).stageModel(Select.of(model.content(), inputs), transaction, new Cancellation());
            return transaction.stagedFiles();
        });
    }

    /** @param types a type in DuckDB's spelling for each column */
    Schema declaredSchema(String file, Section types) {
        List<NestedField> columns = new ArrayList<>();
        for (String name : types.keys()) {
            String select = "SELECT CAST(NULL AS " + types.text(name).orElse("") + ") AS c";
            NestedField typed = placing(file, line -> types.line(name), () -> bind(select, Map.of()))
                    .columns()
                    .get(0);
            columns.add(NestedField.optional(typed.fieldId(), name, typed.type()));
        }
        if (columns.isEmpty()) {
            throw new CaseError(file, types.line(), "List the table's columns, as in `{id: BIGINT, name: VARCHAR}`.");
        }
        AtomicInteger lastId = new AtomicInteger();
        return new Schema(columns.stream()
                .map(column -> NestedField.optional(
                        lastId.incrementAndGet(),
                        column.name(),
                        TypeUtil.assignFreshIds(column.type(), lastId::incrementAndGet)))
                .toList());
    }

    private Schema bind(String sql, Map<TableName, PlannedFiles> inputs) {
        try (UserSql select = UserSql.bind(settings, new Cancellation(), sql, inputs)) {
            return select.tableSchema();
        }
    }

    private static <T> T placing(Project.File model, Supplier<T> work) {
        return placing(model.path(), line -> line, work);
    }

    /** @param place gives the file's line for a line of the SQL */
    private static <T> T placing(String file, IntUnaryOperator place, Supplier<T> work) {
        try {
            return work.get();
        } catch (AssayException e) {
            if (e.code().fault() == Fault.TRANSIENT || e.code().fault() == Fault.INTERNAL) {
                throw e;
            }
            int line = e instanceof ParsedSelect.Refusal placed ? placed.line() : 0;
            throw new CaseError(file, place.applyAsInt(line), e.getMessage());
        }
    }
}
