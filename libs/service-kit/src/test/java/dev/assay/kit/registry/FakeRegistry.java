package dev.assay.kit.registry;

import dev.assay.api.Page;
import dev.assay.api.Problem;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.registry.Revision;
import dev.assay.api.registry.TableEntry;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.kit.FakeServices;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The datasets that contract-service would know, behind the real client. */
public final class FakeRegistry {
    private final FakeServices services;
    private final RegistryClient client;
    private long revision;

    public FakeRegistry(FakeServices services) {
        this.services = services;
        this.client = new RegistryClient(services.client());
    }

    public void lack(String dataset) {
        services.answer(
                "/v1/datasets/" + dataset,
                Problem.of(ErrorCode.UNKNOWN_DATASET, "There is no dataset " + dataset + "."));
    }

    /** The new name must have been declared. The directory then knows only of this. */
    public void rename(String from, String to) {
        services.answer("/v1/datasets/" + from, Problem.of(ErrorCode.RENAMED, from + " was renamed to " + to + "."));
        TableEntry entry = new TableEntry(
                TableName.bronze(to),
                null,
                null,
                null,
                TableEntry.State.LIVE,
                false,
                List.of(TableName.bronze(from)),
                null);
        services.answer("/v1/directory", new Page<>(List.of(entry), null));
        services.answer("/v1/directory/revision", new Revision(++revision));
    }

    public RegistryClient client() {
        return client;
    }

    /**
     * A dataset in the domain {@code shop}, with the live majors 1 and 2. It replaces any of that name.
     *
     * @param settings its custom properties, as the inside of a YAML flow mapping
     * @param column its one column, likewise
     */
    public void declare(String dataset, String settings, String column) {
        List<DatasetEntry.Major> majors = new ArrayList<>();
        List<ContractVersion> versions = new ArrayList<>();
        for (int major = 1; major <= 2; major++) {
            revision++;
            String version = major + ".0.0";
            String source = """
                    apiVersion: v3.1.0
                    kind: DataContract
                    id: %1$s
                    version: %2$s
                    status: active
                    schema:
                      - name: %1$s
                        customProperties: {%3$s}
                        properties: [{%4$s}]
                    """.formatted(dataset, version, settings, column);
            ContractVersion published = new ContractVersion(
                    dataset,
                    version,
                    revision,
                    ContractVersion.State.PUBLISHED,
                    Instant.EPOCH,
                    dataset + ".yaml",
                    source);
            services.answer(
                    "/v1/contracts/versions?id=" + dataset + "&version=" + version,
                    new Page<>(List.of(published), null));
            versions.add(published);
            majors.add(new DatasetEntry.Major(
                    major,
                    version,
                    revision,
                    TableEntry.State.LIVE,
                    false,
                    null,
                    null,
                    List.of(),
                    List.of(),
                    List.of()));
        }
        services.answer("/v1/contracts/versions?id=" + dataset, new Page<>(versions, null));
        services.answer("/v1/datasets/" + dataset, new DatasetEntry(dataset, dataset, "shop", null, majors, List.of()));
    }
}
