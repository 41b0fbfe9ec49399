package dev.assay.core;

/** Whose fault an error is. Retries, the HTTP status and the exit status all follow from it. */
public enum Fault {
    /** The data or a contract said no. */
    DATA(1, 422),
    /** The call was wrong, or its input could not be read. */
    CALL(2, 400),
    /** Something passing; the same call may succeed later. */
    TRANSIENT(3, 503),
    /** Assay or its machine is broken in a way that trying again won't mend. */
    INTERNAL(3, 500),
    /** The caller may not do this. */
    DENIED(4, 403);

    private final int exitStatus;
    private final int httpStatus;

    Fault(int exitStatus, int httpStatus) {
        this.exitStatus = exitStatus;
        this.httpStatus = httpStatus;
    }

    public int exitStatus() {
        return exitStatus;
    }

    int httpStatus() {
        return httpStatus;
    }
}
