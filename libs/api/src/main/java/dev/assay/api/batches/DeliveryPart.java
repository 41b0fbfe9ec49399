package dev.assay.api.batches;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One dataset's files in a delivery.
 *
 * @param major the one major to feed; null for every live one
 */
public record DeliveryPart(String dataset, @Nullable Integer major, List<String> uploads) {}
