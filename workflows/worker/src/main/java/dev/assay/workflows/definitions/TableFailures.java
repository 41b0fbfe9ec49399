package dev.assay.workflows.definitions;

import dev.assay.api.Problem;
import dev.assay.api.maintenance.Tidied;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lets a run go on past a table that has failed, and fail at its end. */
final class TableFailures {
    private static final int TOLD = 10;

    private final List<Problem> problems = new ArrayList<>();

    /** Returns whether any of these has failed. */
    boolean among(List<Tidied> tables) {
        return problems.addAll(tables.stream()
                .flatMap(table -> Stream.ofNullable(table.failure()))
                .toList());
    }

    void throwIfAny(String advice) {
        if (!problems.isEmpty()) {
            String details = problems.stream()
                    .map(Problem::detail)
                    .distinct()
                    .limit(TOLD)
                    .collect(Collectors.joining("\n"));
            throw new Progress.Stop(Problem.of(problems.get(0).toException().code(), details + "\n" + advice));
        }
    }
}
