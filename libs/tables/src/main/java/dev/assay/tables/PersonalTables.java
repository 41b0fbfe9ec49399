package dev.assay.tables;

import org.apache.iceberg.TableProperties;

/** Marks the tables that hold personal data, or are built from one that does. */
public final class PersonalTables {
    static final String MARK = "assay.personal";

    private PersonalTables() {}

    public static boolean isMarked(TableVersion table) {
        return table.property(MARK).isPresent();
    }

    /** Its manifests then get no bounds, which would be copies of its values. The transaction must have its schema. */
    public static void mark(TableTransaction transaction) {
        transaction.setProperty(MARK, "true");
        transaction.setProperty(TableProperties.DEFAULT_WRITE_METRICS_MODE, "counts");
    }
}
