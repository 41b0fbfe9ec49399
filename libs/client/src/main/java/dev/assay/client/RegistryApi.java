package dev.assay.client;

import dev.assay.api.notifications.Delivery;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.Done;
import dev.assay.api.registry.HistoryEntry;
import dev.assay.api.registry.MajorRequest;
import dev.assay.api.registry.Model;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.Rehearsal;
import dev.assay.api.registry.Revision;
import dev.assay.api.registry.TableDirectory;
import dev.assay.api.registry.TableEntry;
import dev.assay.api.registry.Withdrawal;
import dev.assay.api.runs.BuildPlan;
import dev.assay.api.runs.Rollout;
import dev.assay.api.serving.ServedName;
import dev.assay.core.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Contracts, datasets and models, as contract-service has them now. */
public final class RegistryApi {
    private final Transport http;

    RegistryApi(Transport http) {
        this.http = http;
    }

    public Plan plan(Project project) {
        return http.at("/v1/project/plan").post(project, Plan.class);
    }

    public Plan apply(Project project) {
        return http.patient().at("/v1/project/apply").post(project, Plan.class);
    }

    public Rehearsal rehearse(Project project) {
        return http.at("/v1/project/rehearse").post(project, Rehearsal.class);
    }

    public DatasetEntry dataset(String name) {
        return http.at("/v1/datasets/%s", name).get(DatasetEntry.class);
    }

    public List<DatasetEntry> datasets() {
        return http.at("/v1/datasets").all(DatasetEntry.class);
    }

    /** Oldest first. */
    public List<ContractVersion> versions(String contractId) {
        return http.at("/v1/contracts/versions").with("id", contractId).all(ContractVersion.class);
    }

    public ContractVersion version(String contractId, String version) {
        return http.at("/v1/contracts/versions")
                .with("id", contractId)
                .with("version", version)
                .first(1, ContractVersion.class)
                .get(0);
    }

    public Model model(TableName table) {
        return http.at("/v1/models/%s", table).get(Model.class);
    }

    public List<Model> models() {
        return http.at("/v1/models").all(Model.class);
    }

    public TableDirectory directory() {
        return new TableDirectory(http.at("/v1/directory").all(TableEntry.class));
    }

    public Revision revision() {
        return http.at("/v1/directory/revision").get(Revision.class);
    }

    public List<ServedName> served() {
        return http.at("/v1/served").all(ServedName.class);
    }

    public List<HistoryEntry> history(@Nullable String subject, int limit) {
        return http.at("/v1/history").with("subject", subject).first(limit, HistoryEntry.class);
    }

    public Done acknowledge(DatasetMajor major, MajorRequest.Acknowledge request) {
        return on(major, "acknowledge").post(request, Done.class);
    }

    public Done extend(DatasetMajor major, MajorRequest.Extend request) {
        return on(major, "extend").post(request, Done.class);
    }

    public Done reinstate(DatasetMajor major) {
        return on(major, "reinstate").post(Done.class);
    }

    public Done retire(DatasetMajor major, MajorRequest.Retire request) {
        return on(major, "retire").post(request, Done.class);
    }

    public Done withdraw(String dataset, String version, Withdrawal request) {
        return http.at("/v1/datasets/%s/versions/%s/withdraw", dataset, version).post(request, Done.class);
    }

    public Done removeDataset(String name, boolean purge) {
        return http.at("/v1/datasets/%s", name).with("purge", purge).delete(Done.class);
    }

    public Done removeModel(String name, boolean purge) {
        return http.at("/v1/models/%s", name).with("purge", purge).delete(Done.class);
    }

    public Done removeConsumer(String name) {
        return http.at("/v1/consumers/%s", name).delete(Done.class);
    }

    public List<Delivery> notifications(int limit) {
        return http.at("/v1/notifications").first(limit, Delivery.class);
    }

    public Done retryNotification(long id) {
        return http.at("/v1/notifications/%s/retry", id).post(Done.class);
    }

    private Request on(DatasetMajor major, String action) {
        return http.at("/v1/datasets/%s/majors/%s/%s", major.dataset(), major.major(), action);
    }

    /** @throws dev.assay.api.Busy while an apply's own run is still to build some of the models */
    public BuildPlan buildPlan(BuildPlan.Request request) {
        return http.at("/v1/build-plans").post(request, BuildPlan.class);
    }

    public List<Rollout> rollouts() {
        return http.at("/v1/rollouts").all(Rollout.class);
    }
}
