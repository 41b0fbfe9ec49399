package dev.assay.contracts.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a contract, a dataset or a column says to people. It has no effect on data. */
public record Wording(
        @Nullable String title,
        @Nullable String description,
        @Nullable String classification,
        List<String> tags,
        boolean deprecated) {
    public static final Wording NONE = new Wording(null, null, null, List.of(), false);
}
