package dev.assay.workflows.openlineage;

import dev.assay.api.lineage.TableLineage;
import dev.assay.api.sources.Place;
import dev.assay.api.sources.Source;
import dev.assay.api.sources.SourceStatus;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Fault;
import dev.assay.core.TableName;
import dev.assay.kit.registry.RegistryClient;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** What the other services know of one run's tables and sources. Each is empty for what the registry no longer has. */
final class Facts {
    private static final Logger LOG = Logger.getLogger(Facts.class);

    private final ApiClient services;
    private final RegistryClient registry;
    private final Map<TableName, Optional<TableLineage>> lineages = new HashMap<>();
    private final Map<TableName, Optional<String>> metadataFiles = new HashMap<>();

    Facts(ApiClient services, RegistryClient registry) {
        this.services = services;
        this.registry = registry;
    }

    Optional<TableLineage> lineageOf(TableName table) {
        return lineages.computeIfAbsent(
                table,
                any -> ask(
                        "the columns of " + table,
                        () -> Optional.of(services.lineage().columns(table))));
    }

    Optional<String> metadataFileOf(TableName table) {
        return metadataFiles.computeIfAbsent(
                table,
                any -> ask(
                        "the location of " + table,
                        () -> registry.directory()
                                .find(table)
                                // To describe a view is to run it.
                                .filter(entry -> !entry.view())
                                .map(entry -> services.tables().describe(table).metadataLocation())));
    }

    Optional<Place> placeOf(String source) {
        return ask(
                "the place of " + source,
                () -> services.sources().find(source).map(SourceStatus::source).map(Source::place));
    }

    private static <T> Optional<T> ask(String what, Supplier<Optional<T>> question) {
        try {
            return question.get();
        } catch (AssayException e) {
            if (e.code().fault() == Fault.TRANSIENT) {
                throw e;
            }
            if (e.code() != ErrorCode.UNKNOWN_TABLE) {
                LOG.errorf("An OpenLineage event lacks %s: %s", what, e.getMessage());
            }
            return Optional.empty();
        }
    }
}
