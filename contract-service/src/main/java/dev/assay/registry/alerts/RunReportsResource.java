package dev.assay.registry.alerts;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.registry.Done;
import dev.assay.api.runs.RunReport;
import dev.assay.core.Service;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.notifications.Dispatcher;
import dev.assay.registry.freshness.FreshnessWatch;
import dev.assay.registry.notices.ConsoleLinks;
import dev.assay.registry.state.Registry;
import dev.assay.registry.store.RegistryStore;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.time.Clock;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jdbi.v3.core.Jdbi;

@Path("/v1/run-reports")
public class RunReportsResource {
    private final RegistryStore store;
    private final FreshnessWatch freshness;
    private final Dispatcher notifications;
    private final FailureAlerts alerts;

    RunReportsResource(
            RegistryStore store,
            FreshnessWatch freshness,
            Dispatcher notifications,
            Jdbi jdbi,
            Clock clock,
            ServiceConfig config) {
        this.store = store;
        this.freshness = freshness;
        this.notifications = notifications;
        this.alerts = new FailureAlerts(jdbi, clock, new ConsoleLinks(config.urlForPeople()));
    }

    @POST
    @Allowed(value = Who.ONLY_SERVICES, services = Service.WORKFLOWS)
    @Operation(
            summary = "From the workflows service: a run has ended. Alerts of a failure, and has freshness looked at")
    public Done report(RunReport report) {
        String runId =
                required(required(required(report, "a body").run(), "run").runId(), "run.run_id");
        required(report.subjects(), "subjects");
        required(report.run().kind(), "run.kind");
        required(report.run().models(), "run.models");
        Registry registry = store.read();
        alerts.report(registry, report);
        if (report.run().error() != null) {
            notifications.wake();
        }
        freshness.tablesChanged(new RunSubjects(registry).mayHaveChanged(report));
        return new Done("Run " + runId + " is noted.", null);
    }
}
