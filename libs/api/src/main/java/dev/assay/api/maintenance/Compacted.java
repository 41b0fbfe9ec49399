package dev.assay.api.maintenance;

/**
 * What the upkeep wrote again in one table, with no change to its rows.
 *
 * @param files data and position-delete files that were replaced
 * @param into the files that took their place
 * @param manifests small ones of data files, which were merged
 */
public record Compacted(long files, long into, long manifests) {
    public static final Compacted NOTHING = new Compacted(0, 0, 0);

    Compacted plus(Compacted more) {
        return new Compacted(files + more.files, into + more.into, manifests + more.manifests);
    }
}
