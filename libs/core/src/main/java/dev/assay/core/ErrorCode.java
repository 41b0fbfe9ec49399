package dev.assay.core;

import java.util.Arrays;
import java.util.Optional;

/** Every error that Assay reports. The names are public: add to them, never rename one. */
public enum ErrorCode {
    CONTRACT_INVALID(Fault.DATA),
    PROJECT_REFUSED(Fault.DATA),
    MODEL_FAILED(Fault.DATA),
    SERVING_FAILED(Fault.DATA),
    RECORDS_LOST(Fault.DATA),
    ROWS_EXPIRED(Fault.DATA, 410),
    IN_USE(Fault.DATA, 409),

    BAD_REQUEST(Fault.CALL),
    NOT_FOUND(Fault.CALL, 404),
    UNKNOWN_DATASET(Fault.CALL, 404),
    UNKNOWN_TABLE(Fault.CALL, 404),
    UNKNOWN_VERSION(Fault.CALL, 404),
    /** The name is one that a dataset or table had; the message gives its new one. */
    RENAMED(Fault.CALL, 404),
    KEY_REUSED(Fault.CALL, 409),
    FILE_UNREADABLE(Fault.CALL, 422),
    TOO_LARGE(Fault.CALL, 413),
    SOURCE_FAILED(Fault.CALL, 422),
    SQL_INVALID(Fault.CALL),
    SQL_OVER_LIMIT(Fault.CALL, 422),
    SETTING_INVALID(Fault.CALL),

    UNAUTHENTICATED(Fault.DENIED, 401),
    FORBIDDEN(Fault.DENIED),
    SQL_NOT_ALLOWED(Fault.DENIED),

    BUSY(Fault.TRANSIENT, 429),
    /** Of a part of the stack itself. */
    UNREACHABLE(Fault.TRANSIENT),
    /** A service answered with something that cannot be read. A run tries again for a while, and then fails. */
    BAD_REPLY(Fault.TRANSIENT, 502),
    SOURCE_UNREACHABLE(Fault.TRANSIENT),
    STORAGE_UNREACHABLE(Fault.TRANSIENT),
    CLUSTER_UNREACHABLE(Fault.TRANSIENT),
    DISK_FULL(Fault.TRANSIENT),
    COMMIT_CONFLICT(Fault.TRANSIENT),
    INTERRUPTED(Fault.TRANSIENT),
    CANCELLED(Fault.TRANSIENT),
    ENGINE_FAILED(Fault.TRANSIENT),

    /** A server's certificate is wrong, or it has no TLS where that was asked for. */
    TLS_REFUSED(Fault.INTERNAL),
    PORT_IN_USE(Fault.INTERNAL),
    STACK_FAILED(Fault.INTERNAL),
    STORAGE_REFUSED(Fault.INTERNAL),
    /** A file of a table is lost, or cannot be read. */
    TABLE_DAMAGED(Fault.INTERNAL),
    AUDIT_FAILED(Fault.INTERNAL),
    INTERNAL(Fault.INTERNAL);

    private final Fault fault;
    private final int httpStatus;

    ErrorCode(Fault fault) {
        this(fault, fault.httpStatus());
    }

    ErrorCode(Fault fault, int httpStatus) {
        this.fault = fault;
        this.httpStatus = httpStatus;
    }

    public static Optional<ErrorCode> named(String name) {
        return Arrays.stream(values()).filter(code -> code.name().equals(name)).findFirst();
    }

    public Fault fault() {
        return fault;
    }

    /** Whether something that Assay runs on is away, for which a run waits however long it takes. */
    public boolean isOutage() {
        return this == UNREACHABLE || this == STORAGE_UNREACHABLE || this == CLUSTER_UNREACHABLE || this == DISK_FULL;
    }

    public int httpStatus() {
        return httpStatus;
    }
}
