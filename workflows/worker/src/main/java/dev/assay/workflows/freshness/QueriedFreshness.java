package dev.assay.workflows.freshness;

import dev.assay.api.freshness.Freshness;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.workflows.api.FreshnessMeter;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;

/** Asks query-service, which alone may read every table. */
@Singleton
public class QueriedFreshness implements FreshnessMeter {
    private final ApiClient services;

    QueriedFreshness(ApiClient services) {
        this.services = services;
    }

    @Override
    public Measured measureFreshness(Due due) {
        List<Freshness> found = new ArrayList<>();
        List<Failure> failures = new ArrayList<>();
        // To query-service, no table means all of them.
        if (!due.tables().isEmpty()) {
            measure(due.tables(), found, failures);
        }
        return new Measured(due.at(), found, failures);
    }

    private void measure(List<TableName> tables, List<Freshness> found, List<Failure> failures) {
        try {
            found.addAll(services.tables()
                    .freshness(tables.stream().map(TableName::toString).toList()));
        } catch (AssayException e) {
            if (tables.size() > 1 && e.code() != ErrorCode.UNREACHABLE) {
                // One table that cannot be read must not hide the others.
                tables.forEach(table -> measure(List.of(table), found, failures));
            } else {
                tables.forEach(table -> failures.add(new Failure(table, e.getMessage())));
            }
        }
    }
}
