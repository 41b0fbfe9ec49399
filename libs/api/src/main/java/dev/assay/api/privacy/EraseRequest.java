package dev.assay.api.privacy;

import dev.assay.api.checks.Acceptance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The input of the workflow {@code Erase}.
 *
 * @param subjects keyed hashes of the person's id: one for each way in which the datasets spell it
 */
public record EraseRequest(
        String kind, List<String> subjects, @Nullable Acceptance accept) {}
