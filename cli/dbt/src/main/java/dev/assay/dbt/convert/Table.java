package dev.assay.dbt.convert;

import dev.assay.dbt.translate.Relation;
import java.util.List;

/**
 * A dataset or a model of the new project.
 *
 * @param path of its files, without the ending
 * @param reads empty for a dataset
 */
record Table(Relation relation, String path, Draft contract, List<Relation> reads) {
    static final String OF_SEEDS = "contracts/seeds/";

    boolean isSeed() {
        return path.startsWith(OF_SEEDS);
    }
}
