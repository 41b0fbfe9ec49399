package dev.assay.client;

import dev.assay.api.environments.Difference;
import dev.assay.api.environments.Environment;
import dev.assay.api.environments.OpenEnvironment;
import dev.assay.api.environments.Trial;
import dev.assay.api.registry.Done;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.core.Layer;
import java.util.List;

/** Environments, and the trials that hold their tables. A call that builds takes as long as its models do. */
public final class EnvironmentsApi {
    private final Transport http;

    EnvironmentsApi(Transport http) {
        this.http = http;
    }

    public List<Environment> list() {
        return http.at("/v1/environments").all(Environment.class);
    }

    public Environment.Applied apply(String name, Project project) {
        return http.patient().at("/v1/environments/%s/apply", name).post(project, Environment.Applied.class);
    }

    public Plan promote(String name, Environment.Promotion request) {
        return http.patient().at("/v1/environments/%s/promote", name).post(request, Plan.class);
    }

    public Done drop(String name) {
        return http.at("/v1/environments/%s", name).delete(Done.class);
    }

    public Difference diff(String name) {
        return http.patient().at("/v1/diffs/%s", name).get(Difference.class);
    }

    /** It builds the tables again if an erasure has taken them. */
    public OpenEnvironment open(String name) {
        return http.patient().at("/v1/environments/%s/open", name).post(OpenEnvironment.class);
    }

    /** @param layer silver, or gold for platinum too */
    public Trial.Result build(Layer layer, Trial.Order order) {
        return http.patient().at("/v1/trials/%s", layer.label()).post(order, Trial.Result.class);
    }

    public Done discard(Layer layer, String trial) {
        return http.patient().at("/v1/trials/%s/%s", layer.label(), trial).delete(Done.class);
    }
}
