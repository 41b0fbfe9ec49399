package dev.assay.api.sources;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where a source reads. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Place.Folder.class, name = "folder"),
    @JsonSubTypes.Type(value = Place.Deliveries.class, name = "deliveries"),
    @JsonSubTypes.Type(value = Place.Postgres.class, name = "postgres"),
    @JsonSubTypes.Type(value = Place.Kafka.class, name = "kafka")
})
public sealed interface Place {
    String label();

    /**
     * @param path absolute
     * @param pattern a glob that a file's name must match
     * @param settle how long a file must have been left alone
     */
    record Folder(String path, @Nullable String pattern, Duration settle) implements Place {
        @Override
        public String label() {
            return "folder " + path;
        }
    }

    /**
     * A folder whose subfolders are deliveries.
     *
     * @param path absolute
     * @param settle how long one must have been left alone
     */
    record Deliveries(String path, Duration settle) implements Place {
        @Override
        public String label() {
            return "deliveries in " + path;
        }
    }

    /**
     * It has a table or a query.
     *
     * @param cursor null to read it whole each time
     * @param lookback an ISO 8601 duration, or a whole number for a cursor that is one
     */
    record Postgres(
            String url,
            @Nullable String user,
            @Nullable String password,
            @Nullable String table,
            @Nullable String query,
            @Nullable String cursor,
            @Nullable String lookback)
            implements Place {
        @Override
        public String label() {
            return "PostgreSQL " + (table == null ? "query" : table) + (cursor == null ? "" : " by " + cursor);
        }
    }

    /**
     * @param sasl a mechanism by Kafka's name for it; null for no login
     * @param maxRecords in one batch
     */
    record Kafka(
            String servers,
            String topic,
            boolean tls,
            @Nullable String sasl,
            @Nullable String user,
            @Nullable String password,
            int maxRecords)
            implements Place {
        @Override
        public String label() {
            return "Kafka " + topic;
        }
    }
}
