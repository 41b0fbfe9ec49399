package dev.assay.contracts.model;

import java.util.List;

/**
 * A named value, or list of values, kept as the contract wrote it.
 *
 * @param list whether it was written as a list
 * @param withNull whether the list also holds NULL
 */
public record Argument(String name, List<String> values, boolean list, boolean withNull) {
    @Override
    public String toString() {
        return name + " " + String.join(", ", values) + (withNull ? ", NULL" : "");
    }
}
