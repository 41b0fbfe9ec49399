package dev.assay.query;

import com.fasterxml.jackson.core.JsonEncoding;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.assay.api.access.Caller;
import dev.assay.api.environments.OpenEnvironment;
import dev.assay.api.query.QueryRequest;
import dev.assay.api.query.TableColumn;
import dev.assay.api.registry.Model;
import dev.assay.api.registry.TableDirectory;
import dev.assay.api.registry.TableEntry;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.engine.duckdb.ParquetResult;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.maintenance.FileCheck;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.tables.Lake;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Runs users' SELECTs over the published tables. */
@Singleton
public class Queries {
    private static final Pattern FINITE = Pattern.compile("-?[0-9].*");

    private final Lake lake;
    private final EngineSettings settings;
    private final RegistryClient registry;
    private final ApiClient services;

    Queries(Lake lake, EngineSettings settings, RegistryClient registry, ServiceConfig config, ApiClient services) {
        this.services = services;
        this.lake = lake;
        this.settings = settings.with(config.queryTimeLimit());
        this.registry = registry;
    }

    /**
     * Writes {@code columns} and {@code rows} as JSON to a file that the caller deletes. A result goes to disk first so
     * that one which fails in its last row is an error, and never a short answer.
     */
    Path run(Caller caller, QueryRequest request, @Nullable Integer limit, Cancellation cancellation) {
        return answer(caller, request, cancellation, tables -> write(request.sql(), tables, limit, cancellation));
    }

    /** The same as Parquet. */
    Path runToParquet(Caller caller, QueryRequest request, Cancellation cancellation) {
        return answer(caller, request, cancellation, tables -> {
            Path folder = Files.createTempDirectory(settings.scratch(), "result-");
            try {
                Path file = folder.resolve("result.parquet");
                ParquetResult.write(settings, cancellation, request.sql(), tables, file);
                return Files.move(file, Path.of(folder + ".parquet"));
            } finally {
                Folders.deleteTree(folder);
            }
        });
    }

    private interface ResultWriter {
        Path write(Scope tables) throws IOException;
    }

    private Path answer(Caller caller, QueryRequest request, Cancellation cancellation, ResultWriter writer) {
        List<TableName> names;
        try {
            names = UserSql.parse(settings, request.sql()).tables();
        } catch (ParsedSelect.Refusal e) {
            throw e.withPlace();
        }
        names.forEach(caller::requireRead);
        if (request.env() != null) {
            caller.requireEnvironments();
            if (request.env().isBlank()) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST, "The environment's name is empty. Give one, or leave it out.");
            }
            if (request.asOf() != null) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST, "An environment has no earlier versions. Leave out --as-of or --env.");
            }
        }
        return reading(names, request.asOf(), request.env(), cancellation, tables -> {
            try {
                return writer.write(tables);
            } catch (ParsedSelect.Refusal e) {
                throw shownTo(caller, e, tables);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** The row may be one that a view reads and does not show. */
    private static AssayException shownTo(Caller caller, ParsedSelect.Refusal refusal, Scope scope) {
        return refusal.onARow()
                .filter(any -> !scope.tables().keySet().stream().allMatch(caller::mayRead))
                .map(kind -> new AssayException(
                        refusal.code(),
                        "The SQL failed on a row (" + kind
                                + "), which may be of a table behind a view. An engineer can run it to see which."))
                .orElseGet(refusal::withPlace);
    }

    private <T> T reading(
            List<TableName> names,
            @Nullable Instant asOf,
            @Nullable String env,
            Cancellation cancellation,
            Function<Scope, T> work) {
        return new FileCheck(lake, new DuckDbEngine(settings), cancellation)
                .reading(
                        () -> names.stream()
                                .map(name -> registry.directory()
                                        .find(name)
                                        .map(TableEntry::table)
                                        .orElse(name))
                                .toList(),
                        () -> work.apply(
                                env == null
                                        ? plan(names, asOf)
                                        : plan(
                                                names,
                                                EnvironmentTables.open(
                                                        lake,
                                                        () -> services.environments()
                                                                .open(env)))));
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
    ViewSize measure(Caller caller, TableName view, Cancellation cancellation) {
        return reading(List.of(view), null, null, cancellation, tables -> {
            try (UserSql select = UserSql.bind(settings, cancellation, "FROM " + view, tables)) {
                return new ViewSize(select.columns(), select.countRows());
            } catch (ParsedSelect.Refusal e) {
                throw shownTo(caller, e, tables);
            }
        });
    }

    record ViewSize(List<TableColumn> columns, long rows) {}

    private Scope plan(List<TableName> names, @Nullable Instant asOf) {
        if (names.isEmpty()) {
            return Scope.of(Map.of());
        }
        return plan(names, registry.directory(), registry::model, asOf != null, tables -> {
            Map<TableName, TableVersion> found = lake.findAll(tables);
            found.replaceAll((table, now) -> asOf == null ? now : new TableHistory(now).asOf(asOf));
            return found;
        });
    }

    private Scope plan(List<TableName> names, EnvironmentTables versions) {
        OpenEnvironment environment = versions.environment();
        TableDirectory directory = new TableDirectory(environment.directory());
        return plan(
                names,
                directory,
                view -> environment.views().stream()
                        .filter(model ->
                                model.table().equals(directory.resolve(view).table()))
                        .findFirst()
                        .orElseThrow(),
                false,
                versions::findAll);
    }

    /**
     * @param retiredToo a retired table's past is still true
     * @param versions is asked once for all the tables, so that a query shows all of a release or none
     */
    private Scope plan(
            List<TableName> names,
            TableDirectory directory,
            Function<TableName, Model> viewNamed,
            boolean retiredToo,
            Function<Collection<TableName>, Map<TableName, TableVersion>> versions) {
        List<Model.View> views = new ArrayList<>();
        for (TableName name : names) {
            if (directory.find(name).filter(TableEntry::view).isPresent()) {
                Model model = viewNamed.apply(name);
                views.addAll(model.views());
                views.add(new Model.View(
                        name, model.sql(), UserSql.parse(settings, model.sql()).tables()));
            }
        }
        Map<TableName, TableName> tables = new HashMap<>();
        Scope.reaching(names, views, name -> {
            tables.put(
                    name,
                    directory
                            .find(name)
                            .filter(found -> retiredToo)
                            .orElseGet(() -> directory.resolve(name))
                            .table());
            return PlannedFiles.none(new Schema());
        });
        Map<TableName, TableVersion> found = new HashMap<>();
        List<TableEntry> entries = tables.values().stream()
                .flatMap(table -> directory.find(table).stream())
                .toList();
        Map<TableName, TableVersion> stored = versions.apply(
                entries.stream().flatMap(entry -> entry.storedAs().stream()).toList());
        entries.forEach(entry -> entry.storedAs().stream()
                .flatMap(name -> Stream.ofNullable(stored.get(name)))
                .forEach(version -> found.putIfAbsent(entry.table(), version)));
        return Scope.reaching(
                names,
                views,
                name -> Optional.ofNullable(found.get(tables.get(name)))
                        .orElseThrow(() -> new AssayException(
                                ErrorCode.UNKNOWN_TABLE,
                                tables.get(name)
                                        + " has not been built yet: something that it reads was never loaded, its SQL failed, or it waits for its schedule."
                                        + " `assay rebuild " + name + "` builds it, or says why not."))
                        .files());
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
