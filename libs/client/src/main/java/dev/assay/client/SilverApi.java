package dev.assay.client;

import dev.assay.api.batches.Preview;
import dev.assay.api.batches.QuarantinedRows;
import dev.assay.api.batches.Reliance;
import dev.assay.api.batches.RowReasons;
import dev.assay.api.batches.Verdict;
import dev.assay.api.freshness.Standing;
import dev.assay.api.query.KeyCounts;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.Proposal;
import java.util.List;

/** What silver-service made of batches, and would make of a contract. */
public final class SilverApi {
    private final Transport http;

    SilverApi(Transport http) {
        this.http = http;
    }

    /** On the newest batch of each major. */
    public List<Verdict> lastVerdicts() {
        return http.at("/v1/verdicts").all(Verdict.class);
    }

    /** In each major that has judged it. */
    public List<Verdict> verdicts(String dataset, long batchId) {
        return http.at("/v1/verdicts/%s", dataset).with("batch", batchId).all(Verdict.class);
    }

    public List<Verdict> verdicts(String dataset, long batchId, List<Integer> majors) {
        return List.of(http.at("/v1/verdicts/%s/%s", dataset, batchId)
                .withEach("major", majors)
                .get(Verdict[].class));
    }

    public List<Standing> standings(DatasetMajor major, List<Long> batchIds) {
        return http.at("/v1/standings/%s/%s", major.dataset(), major.major())
                .withEach("batch", batchIds)
                .page(Standing.class)
                .items();
    }

    public KeyCounts keyCounts(DatasetMajor major) {
        return http.at("/v1/standings/%s/%s/keys", major.dataset(), major.major())
                .get(KeyCounts.class);
    }

    public QuarantinedRows rejects(String dataset, long batchId) {
        return http.at("/v1/verdicts/%s/%s/rejects", dataset, batchId).get(QuarantinedRows.class);
    }

    public List<RowReasons> reasons(DatasetMajor major, long batchId) {
        return List.of(http.at("/v1/verdicts/%s/%s/rejects/%s", major.dataset(), batchId, major.major())
                .get(RowReasons[].class));
    }

    public Preview preview(Proposal proposal) {
        return http.patient().at("/v1/previews").post(proposal, Preview.class);
    }

    public Reliance reliance(DatasetMajor major) {
        return http.at("/v1/previews/%s/%s/reliance", major.dataset(), major.major())
                .get(Reliance.class);
    }
}
