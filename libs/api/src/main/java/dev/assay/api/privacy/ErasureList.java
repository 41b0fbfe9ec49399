package dev.assay.api.privacy;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.util.List;

/**
 * The erasures of an installation, to be replayed on what is restored from an earlier backup. It names nobody: a hash
 * can be made or matched only with the database and the master key.
 *
 * @param installation stays the same through a restore
 */
public record ErasureList(String installation, List<Erased> erasures) {
    /** Gives {@link #installation} in Assay's database. */
    public static final String INSTALLATION_SQL =
            "SELECT md5(extract(epoch FROM min(installed_on))::text) FROM assay_ingest.flyway_schema_history";

    /** Where a restore leaves one for ingest-service, in the landing zone. No domain's name starts with a dot. */
    public static final String LEFT_BY_RESTORE = ".erasures";

    /** @param subjects as in {@link EraseRequest} */
    public record Erased(String kind, List<String> subjects) {}

    public void requireOf(String wanted) {
        if (!wanted.equals(installation)) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "That list of erasures is another installation's, and its hashes match nobody here. Nothing was changed.");
        }
    }
}
