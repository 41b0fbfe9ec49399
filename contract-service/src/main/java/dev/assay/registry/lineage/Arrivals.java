package dev.assay.registry.lineage;

import dev.assay.api.lineage.DatasetFeed;
import java.util.List;
import java.util.Optional;

/** What has come into bronze, which the registry does not know itself. An empty answer means that nobody could say. */
interface Arrivals {
    Optional<List<String>> cellsOf(String dataset);

    Optional<List<DatasetFeed>> feedsOf(String dataset);
}
