package dev.assay.contracts.model;

import dev.assay.core.Labelled;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A data contract, whichever standard it was written in.
 *
 * @param domain safe as a folder's name; {@code default} when the contract names none
 * @param datasets each with at least one column; there may be none
 * @param noticePeriod how long a deprecated major stays live
 * @param consumerReview whether a new enum value waits until the consumers acknowledge it
 */
public record Contract(
        String id,
        Version version,
        String domain,
        List<Dataset> datasets,
        Status status,
        Owner owner,
        Span noticePeriod,
        boolean consumerReview,
        List<ServiceLevel> serviceLevels,
        Wording wording,
        Terms terms) {
    public static final String DEFAULT_DOMAIN = "default";
    public static final Span DEFAULT_NOTICE = Span.parse("P3M");

    /** Only a draft may be replaced under its own version. */
    public enum Status implements Labelled {
        PROPOSED,
        DRAFT,
        ACTIVE,
        DEPRECATED,
        RETIRED
    }

    public record Terms(@Nullable String usage, @Nullable String limitations) {}

    public Optional<Dataset> dataset(String name) {
        return datasets.stream().filter(dataset -> dataset.name().equals(name)).findFirst();
    }

    /** How long the dataset's batches are kept; empty if for good. */
    public Optional<Span> retentionOf(String dataset) {
        return retention(dataset, false).map(MaxAge::limit);
    }

    /** How long its rows are kept, by the time in one of their columns. */
    public Optional<MaxAge> retentionByColumn(String dataset) {
        return retention(dataset, true);
    }

    private Optional<MaxAge> retention(String dataset, boolean byColumn) {
        return serviceLevels.stream()
                .flatMap(level -> MaxAge.ofRetention(level, datasets).stream())
                .filter(age -> age.dataset().equals(dataset) && (age.column() != null) == byColumn)
                .max(Comparator.comparing(age -> age.limit().averageLength()));
    }
}
