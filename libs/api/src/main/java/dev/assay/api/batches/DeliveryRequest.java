package dev.assay.api.batches;

import java.util.List;

/**
 * Makes one delivery of some uploads.
 *
 * @param batches one for each dataset
 * @param again deliver them even if their key has been seen
 */
public record DeliveryRequest(List<DeliveryPart> batches, boolean again) {}
