package dev.assay.registry.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.sources.Place;
import dev.assay.api.sources.Source;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.notifications.NotifySettings;
import dev.assay.notifications.Targets;
import dev.assay.registry.schedules.ScheduledModels;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Registry;
import dev.assay.sources.DropRoots;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceStepsTest {
    @TempDir
    Path scratch;

    private Registry registry = Registry.EMPTY;

    private static Project.File contract(String path, String name, String version, String settings) {
        return new Project.File(path, """
                apiVersion: v3.1.0
                kind: DataContract
                id: %s
                version: %s
                status: active
                schema: [{name: %s, customProperties: [%s], properties: [{name: id, logicalType: integer, primaryKey: true}]}]
                """.formatted(name, version, name, settings));
    }

    private static Project.File sources(String... entries) {
        return new Project.File("assay.yaml", "sources:\n  - {" + String.join("}\n  - {", entries) + "}");
    }

    private Plan apply(Project.File... files) {
        Edit edit = new Edit(registry, 1, Instant.EPOCH);
        Planner planner = Planners.local(
                new EngineSettings(scratch, "1GB"),
                new Targets(NotifySettings.fromEnvironment(Map.of("ASSAY_NOTIFY_SECRET", "a".repeat(32)))),
                DropRoots.fromEnvironment(Map.of(DropRoots.VARIABLE, "/srv/drop")));
        Plan plan = planner.plan(new Project(List.of(files), "/srv"), "ann", edit, Optional.empty())
                .plan();
        registry = plan.refused() ? registry : edit.registry();
        return plan;
    }

    @BeforeEach
    void applyContracts() {
        apply(
                contract("contracts/o.yaml", "orders", "1.0.0", ""),
                contract("contracts/s.yaml", "stock", "1.0.0", "{property: loadMode, value: snapshot}"));
    }

    @Test
    void sourcesAreAddedAndUpdatedAndSurviveJson() {
        String folder = "dataset: orders@1, folder: drop/orders, schedule: '0 6 * * *', timezone: Europe/Berlin";
        String postgres =
                "name: crm, dataset: orders, postgres: {url: '${CRM_URL}', table: t, cursor: at, lookback: 10 minutes}";
        assertThat(apply(
                                sources(
                                        folder,
                                        postgres,
                                        "name: k, dataset: orders, kafka: {servers: '${KAFKA}', topic: clicks, registry: '${R}', onUndecodable: reject}"))
                        .findings())
                .isEmpty();

        assertThat(apply(sources(folder, postgres.replace("10", "20"))).sources())
                .containsExactly(
                        new Plan.Step("orders", Plan.Action.UNCHANGED), new Plan.Step("crm", Plan.Action.UPDATE));
        assertThat(registry.requireSource("orders"))
                .isEqualTo(new Source(
                        "orders",
                        "orders",
                        1,
                        "0 6 * * * Europe/Berlin",
                        null,
                        new Place.Folder("/srv/drop/orders", null, Duration.ofSeconds(10))));
        assertThat(registry.sources())
                .hasSize(3)
                .allMatch(source -> source.equals(Json.read(Json.write(source), Source.class)));
        assertThat(apply(contract("contracts/o.yaml", "orders", "2.0.0", "{property: loadMode, value: snapshot}"))
                        .findings()
                        .toString())
                .contains("contracts/o.yaml: error: The source crm reads only what is new");
    }

    @Test
    void aWholeReadCannotFeedAnAppendedMajorAndAKeyedOneAtOnce() {
        apply(contract("contracts/l.yaml", "log", "1.0.0", "{property: loadMode, value: append}"));
        assertThat(apply(sources("dataset: log, postgres: {url: '${U}', table: t}"))
                        .refused())
                .isFalse();

        Plan plan = apply(contract("contracts/l.yaml", "log", "2.0.0", "{property: loadMode, value: snapshot}"));

        assertThat(plan.refused()).isTrue();
        assertThat(plan.findings().toString()).contains("dataset: log@1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            dataset: ordres, folder: drop/a                                        | Did you mean orders?
            dataset: orders@2, folder: drop/a                                      | orders@2, which is no live dataset
            folder: drop/a                                                         | dataset is missing
            name: first, dataset: orders, folder: drop/a                           | two sources named first
            dataset: orders                                                        | exactly one of folder, postgres, kafka and deliveries
            deliveries: drop/a                                                     | name is missing
            name: n, dataset: orders, deliveries: drop/a                           | deliveries has no dataset
            name: n, deliveries: drop/../other                                     | ASSAY_DROP_ROOTS
            dataset: orders, folder: drop/../other                                 | ASSAY_DROP_ROOTS
            dataset: orders, folder: drop/a, shedule: '@hourly'                    | Did you mean schedule?
            dataset: orders, folder: drop/a, schedule: '61 * * * *'                | schedule must be a cron line
            dataset: orders, folder: drop/a, schedule: '@every 1h', timezone: UTC  | timezone must be
            dataset: orders, folder: drop/a, pattern: '[a'                         | pattern must be a glob
            dataset: orders, folder: drop/a, start: yesterday                      | start must be a date
            dataset: stock, postgres: {url: '${U}', table: t, cursor: at}          | remove the cursor
            dataset: stock, kafka: {servers: 'k:9092', topic: t}                   | loadMode snapshot
            dataset: orders, postgres: {url: '${U}'}                               | either a table or a query
            dataset: orders, postgres: {url: '${U}', table: t, lookback: PT1M}     | lookback needs a cursor
            dataset: orders, postgres: {url: '${ASSAY_DB_URL}', table: t}          | Assay's own secrets
            dataset: orders, postgres: {url: 'postgres://u:hunter2@h/d', table: t} | does not belong in assay.yaml
            dataset: orders, postgres: {url: '${U}', password: hunter2, table: t}  | does not belong in assay.yaml
            dataset: orders, postgres: {url: 'host=h password=hunter2', table: t}  | The URL must be like
            dataset: orders, postgres: {url: 'postgres://h/d?socketFactory=x', table: t} | not one of user, password
            dataset: orders, kafka: {servers: 'k:9092', topic: t, user: u}         | A login needs all of
            dataset: orders, kafka: {servers: 'k:9092', topic: t, registry: 'r:8081'} | registry must be one URL
            dataset: orders, kafka: {servers: 'k:9092', topic: t, registry: 'https://u:hunter2@r'} | as registryUser and registryPassword
            dataset: orders, kafka: {servers: 'k:9092', topic: t, registry: '${R}', registryUser: u, registryPassword: hunter2} | does not belong in assay.yaml
            """)
    void aMistakeIsRefusedWithItsLine(String entry, String message) {
        assertThat(apply(sources("name: first, dataset: orders, folder: drop/first", entry))
                        .findings())
                .singleElement()
                .asString()
                .startsWith("assay.yaml:3: error")
                .contains(message)
                .doesNotContain("hunter2");
    }

    @Test
    void aScheduledModelAndWhatFollowsOnlyFromItAreBuiltWhenItIsAskedFor() {
        apply(
                new Project.File("gold/live.sql", "FROM silver.orders"),
                new Project.File("gold/nightly.sql", "FROM gold.live"),
                contract("gold/nightly.yaml", "nightly", "1.0.0", "{property: schedule, value: '@daily'}"),
                new Project.File("gold/after.sql", "FROM gold.nightly"),
                new Project.File("gold/mixed.sql", "FROM gold.nightly UNION FROM gold.live"));

        assertThat(toBuild("silver.orders_v1")).containsExactly("live", "mixed");
        assertThat(toBuild("gold.nightly")).containsExactly("nightly", "after", "mixed");
    }

    private List<String> toBuild(String changed) {
        return ScheduledModels.toBuild(registry, List.of(TableName.parse(changed))).stream()
                .map(model -> model.table().name())
                .toList();
    }
}
