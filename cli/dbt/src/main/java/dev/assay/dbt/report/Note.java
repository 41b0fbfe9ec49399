package dev.assay.dbt.report;

import dev.assay.core.Labelled;

/** @param file in the dbt project; a package's begins with its name and a colon */
public record Note(Kind kind, String file, String text) {
    /** In the order of the report. */
    public enum Kind implements Labelled {
        NOT_CONVERTED("Not converted"),
        FOLLOWS("Not converted, since they read one of those"),
        DIALECT("SQL that DuckDB means differently"),
        OUTDATED("Frozen, and soon out of date: rewrite it in SQL"),
        FROZEN("Frozen as dbt compiled it"),
        DIFFERENT("Converted, with a difference"),
        DISABLED("Disabled in dbt, and so left out"),
        TO_DO("To do");

        private final String heading;

        Kind(String heading) {
            this.heading = heading;
        }

        public String heading() {
            return heading;
        }
    }
}
