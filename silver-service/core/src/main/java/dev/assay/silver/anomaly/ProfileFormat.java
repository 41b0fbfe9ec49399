package dev.assay.silver.anomaly;

import static dev.assay.stored.Codec.DOUBLE;
import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.object;

import dev.assay.engine.Profile;
import dev.assay.stored.Codec;
import dev.assay.stored.StoredFormat;

/** A profile as the ledger stores it. */
public final class ProfileFormat {
    private static final Codec<Profile.Numbers> NUMBERS = object(in -> new Profile.Numbers(
            in.get("count", Profile.Numbers::count, LONG),
            in.get("non_zero", Profile.Numbers::nonZero, DOUBLE),
            in.get("negative", Profile.Numbers::negative, DOUBLE),
            in.get("log_size", Profile.Numbers::logSize, DOUBLE),
            in.get("log_spread", Profile.Numbers::logSpread, DOUBLE)));

    private static final Codec<Profile.Range> RANGE = object(in -> new Profile.Range(
            in.get("least_filled", Profile.Range::leastFilled, DOUBLE),
            in.optional("least_log_size", Profile.Range::leastLogSize, DOUBLE),
            in.optional("greatest_log_size", Profile.Range::greatestLogSize, DOUBLE)));

    private static final Codec<Profile.Column> COLUMN = object(in -> new Profile.Column(
            in.get("name", Profile.Column::name, TEXT),
            in.get("filled", Profile.Column::filled, DOUBLE),
            in.optional("numbers", Profile.Column::numbers, NUMBERS),
            in.get("mix", Profile.Column::mix, DOUBLE.map()),
            in.optional("range", Profile.Column::range, RANGE)));

    public static final StoredFormat<Profile> PROFILE = new StoredFormat<>(
            "profile",
            1,
            object(in -> new Profile(
                    in.get("rows", Profile::rows, LONG),
                    in.get("sampled", Profile::sampled, LONG),
                    in.get("columns", Profile::columns, COLUMN.list()),
                    in.get("unusual", Profile::unusual, TEXT.list()),
                    in.get("gross", Profile::gross, TEXT.list()))));

    private ProfileFormat() {}
}
