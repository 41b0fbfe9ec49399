package dev.assay.api.runs;

import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import java.util.List;

/** What has changed, and so which models are to be built: those among the tables, and those downstream. */
public record Selection(List<String> datasets, List<TableName> tables, Reach reach) {
    public enum Reach implements Labelled {
        /** A model with a schedule waits for its turn, unless it is among the tables. */
        FOLLOWERS,
        /** Models with a schedule too. */
        ALL,
        /** The same from the retired majors too, and a table that is not registered is passed over. */
        ERASURE
    }

    public static Selection of(List<String> datasets, List<TableName> tables) {
        return new Selection(datasets, tables, Reach.FOLLOWERS);
    }
}
