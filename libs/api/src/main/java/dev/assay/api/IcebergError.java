package dev.assay.api;

import dev.assay.core.ErrorCode;

/** An error as Iceberg's REST protocol has it. Its clients cannot read a {@link Problem}. */
public record IcebergError(Detail error) {
    /** @param type the name of the exception that Iceberg's Java client would throw */
    public record Detail(String message, String type, int code) {}

    public static IcebergError of(Problem problem) {
        String type = switch (problem.status()) {
            case 401 -> "NotAuthorizedException";
            case 403 -> "ForbiddenException";
            case 404 ->
                problem.code().equals(ErrorCode.UNKNOWN_TABLE.name()) ? "NoSuchTableException" : "NotFoundException";
            case 503 -> "ServiceUnavailableException";
            default -> problem.status() < 500 ? "BadRequestException" : "ServiceFailureException";
        };
        return new IcebergError(new Detail(problem.detail(), type, problem.status()));
    }
}
