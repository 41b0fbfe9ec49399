package dev.assay.api.lineage;

import dev.assay.api.batches.Feed;
import org.jspecify.annotations.Nullable;

/**
 * A way in which a dataset's batches have come.
 *
 * @param source its name in assay.yaml
 */
public record DatasetFeed(
        String dataset, Feed.Kind kind, @Nullable String source) {
    public String id() {
        return "source:" + dataset + ":" + kind.label() + (source == null ? "" : ":" + source);
    }

    public String wording() {
        String way = switch (kind) {
            case UPLOAD -> "files loaded into " + dataset;
            case HTTP -> "events posted to " + dataset;
            case FOLDER -> "the folder source";
            case POSTGRES, CHANGES -> "the PostgreSQL source";
            case SEED -> "the seed of " + dataset;
            case KAFKA -> "the Kafka source";
        };
        return source == null ? way : way + " " + source;
    }
}
