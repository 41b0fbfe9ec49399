package dev.assay.workflows.openlineage;

import dev.assay.api.lineage.DatasetFeed;
import dev.assay.api.sources.Place;
import dev.assay.core.AssayException;
import dev.assay.core.TableName;
import dev.assay.sources.PostgresAddress;
import dev.assay.sources.Secrets;
import io.openlineage.client.utils.DatasetIdentifier;
import io.openlineage.client.utils.DatasetIdentifier.SymlinkType;
import io.openlineage.client.utils.jdbc.JdbcDatasetUtils;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * Names datasets for where they are, as OpenLineage's conventions say, so that other producers' events meet them.
 *
 * @param namespace Assay's own, for what is nowhere that another could read
 * @param frontDoor as other engines reach it
 * @param database the JDBC URL of the one that has the copies
 * @param environment for the variables in a source
 */
record DatasetNames(String namespace, URI frontDoor, String database, Map<String, String> environment) {
    private static final Pattern IDENTIFIER = Pattern.compile("\"([^\"]+)\"|[^.\"\\s]+");
    private static final String S3 = "s3://";

    /**
     * By its folder, with a symlink to its name in the catalog, as Spark names an Iceberg table.
     *
     * @param metadataFile empty for a view, and for a table that is not built or is gone
     */
    DatasetIdentifier table(TableName table, Optional<String> metadataFile) {
        String catalog = frontDoor.toString().replaceFirst("/*$", "/iceberg");
        return metadataFile
                .map(file -> location(file.substring(0, file.lastIndexOf("/metadata/")))
                        .withSymlink(table.toString(), catalog, SymlinkType.TABLE)
                        // So that it is the same dataset while it has no folder.
                        .withSymlink(table.toString(), namespace, SymlinkType.TABLE))
                .orElseGet(() -> new DatasetIdentifier(table.toString(), namespace));
    }

    DatasetIdentifier copy(TableName served) {
        return relation(database, List.of(served.layer().label(), served.name()));
    }

    DatasetIdentifier source(DatasetFeed feed, Optional<Place> place) {
        DatasetIdentifier own = new DatasetIdentifier(feed.id(), namespace);
        try {
            return place.flatMap(found -> source(found, feed.dataset())).orElse(own);
        } catch (AssayException variableOnlyIngestHas) {
            return own;
        }
    }

    private Optional<DatasetIdentifier> source(Place place, String dataset) {
        if (place instanceof Place.Folder folder) {
            return Optional.of(location(folder.path()));
        } else if (place instanceof Place.Deliveries deliveries) {
            return Optional.of(location(deliveries.path()));
        } else if (place instanceof Place.Kafka kafka) {
            String first = fill(kafka.servers()).replaceFirst(",.*", "").replaceFirst(".*://", "");
            return Optional.of(new DatasetIdentifier(kafka.topic(), "kafka://" + first.strip()));
        } else if (place instanceof Place.Changes changes) {
            return changes.tables().stream()
                    .filter(captured -> captured.dataset().equals(dataset))
                    .findFirst()
                    .map(captured -> inPostgres(changes.url(), captured.table()));
        }
        Place.Postgres postgres = (Place.Postgres) place;
        return Optional.ofNullable(postgres.table()).map(table -> inPostgres(postgres.url(), table));
    }

    private DatasetIdentifier inPostgres(String written, String table) {
        String url = Secrets.isVariable(written) ? fill(written) : written;
        // In a URL of another form, a password might not be where it is cut off here.
        PostgresAddress.parse(url);
        String server = fill(url.strip().replaceFirst("(?s)\\?.*", "").replaceFirst("(?s)^[^/]*//(.*@)?", ""));
        List<String> parts = IDENTIFIER
                .matcher(table)
                .results()
                .map(part -> part.group(1) == null ? part.group().toLowerCase(Locale.ROOT) : part.group(1))
                .toList();
        return relation("jdbc:postgresql://" + server, parts.size() == 1 ? List.of("public", parts.get(0)) : parts);
    }

    private static DatasetIdentifier relation(String jdbcUrl, List<String> name) {
        // It adds the database to the list.
        return JdbcDatasetUtils.getDatasetIdentifier(jdbcUrl, new ArrayList<>(name), new Properties());
    }

    /** Iceberg escapes nothing in a location, so it need not be a valid URI. */
    private static DatasetIdentifier location(String location) {
        if (location.startsWith(S3)) {
            int key = location.indexOf('/', S3.length());
            return new DatasetIdentifier(location.substring(key + 1), location.substring(0, key));
        }
        return new DatasetIdentifier(location.replaceFirst("^file:/+", "/"), "file");
    }

    private String fill(String text) {
        return new Secrets(environment).fill(text);
    }
}
