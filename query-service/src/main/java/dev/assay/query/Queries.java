package dev.assay.query;

import com.fasterxml.jackson.core.JsonEncoding;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.assay.api.access.Caller;
import dev.assay.api.query.TableColumn;
import dev.assay.api.registry.Model;
import dev.assay.api.registry.TableDirectory;
import dev.assay.api.registry.TableEntry;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.maintenance.FileCheck;
import dev.assay.tables.Lake;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableHistory;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs users' SELECTs over the published tables. */
@Singleton
public class Queries {
    private static final Pattern FINITE = Pattern.compile("-?[0-9].*");

    private final Lake lake;
    private final EngineSettings settings;
    private final RegistryClient registry;

    Queries(Lake lake, EngineSettings settings, RegistryClient registry, ServiceConfig config) {
        this.lake = lake;
        this.settings = settings.with(config.queryTimeLimit());
        this.registry = registry;
    }

    /**
     * Writes {@code columns} and {@code rows} as JSON to a file that the caller deletes. A result goes to disk first so
     * that one which fails in its last row is an error, and never a short answer.
     */
    Path run(Caller caller, String sql, @Nullable Instant asOf, @Nullable Integer limit, Cancellation cancellation) {
        List<TableName> names = UserSql.parse(settings, sql).tables();
        names.forEach(caller::requireRead);
        return reading(names, asOf, cancellation, tables -> {
            try {
                return write(sql, tables, limit, cancellation);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private <T> T reading(
            List<TableName> names, @Nullable Instant asOf, Cancellation cancellation, Function<Scope, T> work) {
        return new FileCheck(lake, new DuckDbEngine(settings), cancellation)
                .reading(
                        () -> names.stream()
                                .map(name -> registry.directory()
                                        .find(name)
                                        .map(TableEntry::table)
                                        .orElse(name))
                                .toList(),
                        () -> work.apply(plan(names, asOf)));
    }

    private Path write(String sql, Scope tables, @Nullable Integer limit, Cancellation cancellation)
            throws IOException {
        Path result = Files.createTempFile(settings.scratch(), "result-", ".json");
        try (UserSql select = UserSql.bind(settings, cancellation, sql, tables);
                JsonGenerator json = Json.MAPPER.createGenerator(result.toFile(), JsonEncoding.UTF8)) {
            json.writeStartObject();
            json.writeObjectField("columns", select.columns());
            json.writeArrayFieldStart("rows");
            List<Kind> kinds = select.columns().stream().map(Kind::of).toList();
            boolean truncated = select.forEachRow(limit, cells -> writeRow(json, kinds, cells));
            json.writeEndArray();
            if (limit != null) {
                json.writeBooleanField("truncated", truncated);
            }
            json.writeEndObject();
            return result;
        } catch (IOException | RuntimeException e) {
            Folders.deleteTree(result);
            throw e;
        }
    }

    /** A view's columns and its number of rows. */
    ViewSize measure(TableName view, Cancellation cancellation) {
        return reading(List.of(view), null, cancellation, tables -> {
            try (UserSql select = UserSql.bind(settings, cancellation, "FROM " + view, tables)) {
                return new ViewSize(select.columns(), select.countRows());
            }
        });
    }

    record ViewSize(List<TableColumn> columns, long rows) {}

    private Scope plan(List<TableName> names, @Nullable Instant asOf) {
        if (names.isEmpty()) {
            return Scope.of(Map.of());
        }
        TableDirectory directory = registry.directory();
        List<Model.View> views = new ArrayList<>();
        for (TableName name : names) {
            if (directory.find(name).filter(TableEntry::view).isPresent()) {
                Model model = registry.model(name);
                views.addAll(model.views());
                views.add(new Model.View(
                        name, model.sql(), UserSql.parse(settings, model.sql()).tables()));
            }
        }
        // A table that is named twice, by its alias too, is read at one version.
        Map<TableName, PlannedFiles> byTable = new HashMap<>();
        return Scope.reaching(names, views, name -> {
            // A retired table's past is still true.
            TableEntry entry =
                    directory.find(name).filter(found -> asOf != null).orElseGet(() -> directory.resolve(name));
            return byTable.computeIfAbsent(entry.table(), table -> files(table, asOf));
        });
    }

    private PlannedFiles files(TableName table, @Nullable Instant asOf) {
        return lake.find(table)
                .map(now -> asOf == null ? now : new TableHistory(now).asOf(asOf))
                .orElseThrow(() -> new AssayException(
                        ErrorCode.UNKNOWN_TABLE,
                        table + " has not been built yet: something that it reads was never loaded, or its SQL failed."
                                + " `assay runs` shows which."))
                .files();
    }

    private enum Kind {
        NUMBER,
        JSON,
        TEXT;

        static Kind of(TableColumn column) {
            if (column.numeric()) {
                return NUMBER;
            }
            return column.nested() || column.type().equals("BOOLEAN") ? JSON : TEXT;
        }
    }

    private static void writeRow(JsonGenerator json, List<Kind> kinds, List<@Nullable String> cells) {
        try {
            json.writeStartArray();
            for (int i = 0; i < cells.size(); i++) {
                String cell = cells.get(i);
                if (cell == null) {
                    json.writeNull();
                } else if (isJson(kinds.get(i), cell)) {
                    json.writeRawValue(cell);
                } else {
                    json.writeString(cell);
                }
            }
            json.writeEndArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** JSON has no NaN and no infinity, so a cell with one is sent as text. */
    private static boolean isJson(Kind kind, String cell) {
        return switch (kind) {
            case NUMBER -> FINITE.matcher(cell).matches();
            case JSON -> !(cell.contains("NaN") || cell.contains("Infinity")) || parses(cell);
            case TEXT -> false;
        };
    }

    private static boolean parses(String json) {
        try {
            Json.MAPPER.readTree(json);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
