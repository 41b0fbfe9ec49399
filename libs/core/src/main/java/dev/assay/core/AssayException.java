package dev.assay.core;

import org.jspecify.annotations.Nullable;

/** An error whose message is written for the user: where, what, and what to do next. */
public class AssayException extends RuntimeException {
    private final ErrorCode code;

    public AssayException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public AssayException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /** The message, if the data or the caller is at fault. Any other fault is thrown again, to be retried or reported. */
    public String usersFault() {
        if (code.fault() == Fault.TRANSIENT || code.fault() == Fault.INTERNAL) {
            throw this;
        }
        return getMessage();
    }
}
