package dev.assay.api;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.util.Locale;

/**
 * An error, as RFC 9457 has it.
 *
 * @param code the name of an {@link ErrorCode}; text, so that a client can show one that is newer than itself
 */
public record Problem(String type, String title, int status, String detail, String code) {
    public static final String MEDIA_TYPE = "application/problem+json";

    public static Problem of(ErrorCode code, String detail) {
        return of(code, code.httpStatus(), detail);
    }

    public static Problem of(ErrorCode code, int status, String detail) {
        String words = code.name().toLowerCase(Locale.ROOT);
        return new Problem("urn:assay:error:" + words, words.replace('_', ' '), status, detail, code.name());
    }

    public AssayException toException() {
        return new AssayException(ErrorCode.named(code).orElse(ErrorCode.INTERNAL), detail);
    }
}
