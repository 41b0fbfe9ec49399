package dev.assay.api.batches;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.util.Locale;

/** The size of the largest file that a stack takes. */
public record UploadLimit(long bytes) {
    /** @param size of the file, or of as much of it as has been seen */
    public void check(String name, long size) {
        if (size > bytes) {
            throw new AssayException(
                    ErrorCode.TOO_LARGE,
                    String.format(
                            Locale.ROOT,
                            "%s is over the limit of %,d bytes for one file, so none of it was kept. Split it, or raise ASSAY_MAX_UPLOAD.",
                            name,
                            bytes));
        }
    }
}
