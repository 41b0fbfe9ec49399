package dev.assay.silver.anomaly;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.engine.Profile;

/** A profile as the ledger stores it. */
public final class ProfileFormat {
    private static final int VERSION = 1;

    private record Stored(int version, Profile profile) {}

    private ProfileFormat() {}

    public static String write(Profile profile) {
        return Json.write(new Stored(VERSION, profile));
    }

    public static Profile read(String json) {
        Stored stored = Json.read(json, Stored.class);
        if (stored.version() != VERSION) {
            throw new AssayException(
                    ErrorCode.INTERNAL, "A batch's profile was stored by a later release of Assay. Run that release.");
        }
        return stored.profile();
    }
}
