package dev.assay.api.maintenance;

import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import org.jspecify.annotations.Nullable;

/**
 * One thing that was checked of one table. It holds counts and names, and never a value of a row.
 *
 * @param version the one that is behind, so that a second look can tell whether the table has moved
 * @param mend the command that puts it right, if there is one
 */
public record Verification(
        TableName table,
        Subject subject,
        Status status,
        @Nullable Long version,
        @Nullable String detail,
        @Nullable String mend) {

    public enum Subject implements Labelled {
        /** Each is there, has its size, and can be read to its end. */
        FILES,
        /** They are those of a rebuild. */
        ROWS,
        /** The one in PostgreSQL has the table's rows. */
        COPY
    }

    public enum Status implements Labelled {
        OK,
        /** It could not be compared, or only in part. */
        SKIPPED,
        /** It has yet to follow what it is made from. */
        BEHIND,
        DIFFERS
    }

    public static Verification ok(TableName table, Subject subject) {
        return new Verification(table, subject, Status.OK, null, null, null);
    }

    public static Verification skipped(TableName table, Subject subject, String why) {
        return new Verification(table, subject, Status.SKIPPED, null, why, null);
    }

    public static Verification behind(TableName table, Subject subject, @Nullable Long version, String detail) {
        return new Verification(table, subject, Status.BEHIND, version, detail, rebuild(table));
    }

    public static Verification differs(TableName table, Subject subject, String detail) {
        return new Verification(table, subject, Status.DIFFERS, null, detail, rebuild(table));
    }

    public Verification mendedBy(@Nullable String command) {
        return new Verification(table, subject, status, version, detail, command);
    }

    public boolean failed() {
        return status == Status.BEHIND || status == Status.DIFFERS;
    }

    /** Remembered deletes are not in the registry, and go with their silver table. */
    public static String rebuild(TableName table) {
        return "assay rebuild " + table.toString().replaceFirst("^(silver\\..*_v[0-9]+)_deletes$", "$1");
    }
}
