package dev.assay.query.catalog;

import dev.assay.api.Page;
import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.api.query.Release;
import dev.assay.api.registry.TableDirectory;
import dev.assay.api.registry.TableEntry;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Labelled;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.tables.Lake;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/** What one caller finds in the catalog: the registry's live tables that its role may read, and their aliases. */
final class OfferedTables {
    private final Caller caller;
    private final Lake lake;
    private final RegistryClient registry;
    private final Optional<Release> pin;

    OfferedTables(Caller caller, Lake lake, RegistryClient registry, Optional<Release> pin) {
        if (caller.role() == AccessRole.SERVICE) {
            throw caller.refusal("use the catalog");
        }
        this.caller = caller;
        this.lake = lake;
        this.pin = pin;
        this.registry = registry;
    }

    Stream<String> namespaces() {
        return Stream.of(Layer.values()).filter(caller::mayReadIn).map(Layer::label);
    }

    Layer layer(String namespace) {
        Layer layer = Labelled.find(Layer.class, namespace)
                .orElseThrow(() -> new NoSuchNamespaceException(
                        "There is no namespace %s. This token may read %s.",
                        dotted(namespace), namespaces().collect(Collectors.joining(", "))));
        if (!caller.mayReadIn(layer)) {
            throw caller.refusal("read " + layer.label());
        }
        return layer;
    }

    /** A table that was never built is left out, since a client would fail on loading it. */
    Page<String> names(Layer layer, CatalogPaging paging) {
        Map<String, TableName> tables = new HashMap<>();
        for (TableEntry entry : readable().entries()) {
            if (entry.table().layer() == layer && entry.state() != TableEntry.State.RETIRED && !entry.view()) {
                Stream.concat(Stream.of(entry.table()), Stream.ofNullable(entry.alias()))
                        .forEach(name -> tables.put(name.name(), entry.table()));
            }
        }
        Map<TableName, Boolean> built = new HashMap<>();
        return paging.of(
                tables.keySet().stream(),
                name -> built.computeIfAbsent(
                        Objects.requireNonNull(tables.get(name)),
                        table -> lake.find(table).flatMap(this::pinned).isPresent()));
    }

    /**
     * An unknown namespace is an unknown table too. A client first asks for {@code silver.orders.snapshots} as a table in
     * the namespace {@code silver.orders}, and only on that answer tries it as a metadata table.
     */
    TableVersion table(String namespace, String table) {
        TableName name = TableName.of(namespace, table)
                .orElseThrow(() -> unknown("There is no table " + dotted(namespace) + "." + table + "."));
        caller.requireRead(name);
        TableEntry entry = readable().resolve(name);
        if (entry.view()) {
            throw unknown(name + " is a view in DuckDB's SQL, which another engine could misread."
                    + " Use `assay query`, or give its model `materialized: table`.");
        }
        return pinned(lake.findAll(entry.storedAs()).values().stream()
                        .findFirst()
                        .orElseThrow(() -> unknown(name + " has not been built yet. `assay runs` shows why.")))
                .orElseThrow(() -> unknown(name + " had no version in "
                        + pin.orElseThrow().id() + ", or that is no longer kept. Pin a later release."));
    }

    private Optional<TableVersion> pinned(TableVersion now) {
        return pin.isEmpty()
                ? Optional.of(now)
                : new TableHistory(now).findAsOf(pin.get().publishedAt());
    }

    /** Only these, so that no suggestion for a misspelt name tells of another. */
    private TableDirectory readable() {
        return new TableDirectory(registry.directory().entries().stream()
                .filter(entry -> caller.mayRead(entry.table()))
                .toList());
    }

    private static String dotted(String namespace) {
        return namespace.replace('\u001f', '.');
    }

    private static AssayException unknown(String message) {
        return new AssayException(ErrorCode.UNKNOWN_TABLE, message);
    }
}
