package dev.assay.contracts.model;

import java.util.List;
import java.util.Optional;

/**
 * A data contract, whichever standard it was written in.
 *
 * @param domain safe as a folder's name; {@code default} when the contract names none
 */
public record Contract(String id, Version version, String domain, List<Dataset> datasets) {
    public Optional<Dataset> dataset(String name) {
        return datasets.stream().filter(dataset -> dataset.name().equals(name)).findFirst();
    }
}
