package dev.assay.client;

import dev.assay.api.Page;
import dev.assay.api.batches.Build;
import dev.assay.api.freshness.Freshness;
import dev.assay.api.freshness.Sla;
import dev.assay.api.freshness.SlaHistory;
import dev.assay.api.maintenance.Verification;
import dev.assay.api.query.ModelTrial;
import dev.assay.api.query.PublishedVersion;
import dev.assay.api.query.QueryRequest;
import dev.assay.api.query.TableDescription;
import dev.assay.api.registry.Project;
import dev.assay.api.serving.ServedCopy;
import dev.assay.core.TableName;
import java.nio.file.Path;
import java.util.List;

/** The published tables: their rows, versions, freshness and copies. */
public final class TablesApi {
    private final Transport http;

    TablesApi(Transport http) {
        this.http = http;
    }

    public List<TableDescription> list() {
        return http.at("/v1/tables").all(TableDescription.class);
    }

    public TableDescription describe(TableName table) {
        return http.at("/v1/tables/%s", table).get(TableDescription.class);
    }

    /** Newest first. */
    public List<PublishedVersion> versions(TableName table, long most) {
        Request versions = http.at("/v1/tables/%s/versions", table);
        return most <= Page.LARGEST
                ? versions.first((int) most, PublishedVersion.class)
                : versions.all(PublishedVersion.class).stream().limit(most).toList();
    }

    /** @param result a record whose {@code rows} fit the query's columns */
    public <T> T query(QueryRequest query, Class<T> result) {
        return http.at("/v1/queries").post(query, result);
    }

    /** For a result of any size. */
    public <T> T stream(QueryRequest query, ApiClient.Reply<T> reader) {
        return http.at("/v1/queries").post(query, reader);
    }

    /** If it fails, the file is as it was. */
    public void saveParquet(QueryRequest query, Path file) {
        http.at("/v1/queries/parquet").post(query, reply -> {
            WholeFile.write(file, reply::transferTo);
            return file;
        });
    }

    public List<ModelTrial> tryOut(Project project) {
        return List.of(http.at("/v1/trials").post(project, ModelTrial[].class));
    }

    public List<Verification> verify(TableName table) {
        return List.of(http.at("/v1/verifications/%s/%s", table.layer().label(), table.name())
                .post(Verification[].class));
    }

    /** The newest of each model. */
    public List<Build> lastBuilds() {
        return http.at("/v1/builds").all(Build.class);
    }

    public List<ServedCopy> copies() {
        return http.at("/v1/copies").all(ServedCopy.class);
    }

    /** @param tables empty for all of which freshness is promised */
    public List<Freshness> freshness(List<String> tables) {
        return http.at("/v1/freshness").withEach("table", tables).all(Freshness.class);
    }

    /** @param tables empty for all */
    public List<Sla> slas(List<String> tables) {
        return http.at("/v1/slas").withEach("table", tables).all(Sla.class);
    }

    public SlaHistory slaHistory(String table, int days) {
        return http.at("/v1/slas/%s/history", table)
                .with("days", days)
                .with("limit", Page.LARGEST)
                .get(SlaHistory.class);
    }
}
