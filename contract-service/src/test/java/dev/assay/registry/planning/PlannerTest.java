package dev.assay.registry.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.Reliance;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.MajorRequest;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.TableEntry.State;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.notifications.NotifySettings;
import dev.assay.notifications.Recipient;
import dev.assay.notifications.Targets;
import dev.assay.registry.lifecycle.Deprecations;
import dev.assay.registry.notices.Audience;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredContract;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The registry's rules, on edits that stay in memory. */
class PlannerTest {
    private static final Instant NOW = Instant.parse("2026-01-15T00:00:00Z");
    private static final DatasetMajor FIRST = new DatasetMajor("orders", 1);
    private static final String CONSUMERS =
            "consumers: [{name: finance, reads: [silver.orders]}, {name: risk, reads: [silver.orders]}]";

    @TempDir
    Path scratch;

    private Registry registry = Registry.EMPTY;
    private long revision;
    private List<String> sent = List.of();
    private List<Edit.Message> messages = List.of();

    private static String contract(String id, String version, String status, String values) {
        return """
                apiVersion: v3.1.0
                kind: DataContract
                id: %s
                version: %s
                status: %s
                team: {name: team-%s}
                schema: [{name: orders, properties: [{name: id, logicalType: integer}, {name: state, logicalType: string, logicalTypeOptions: {enum: [%s]}}]}]
                """.formatted(id, version, status, id, values);
    }

    private Plan orders(String version, String status, String values) {
        return apply("contracts/o.yaml", contract("shop", version, status, values));
    }

    /** Takes paths and contents by turns. */
    private Plan apply(String... files) {
        List<Project.File> project = new ArrayList<>();
        for (int i = 0; i < files.length; i += 2) {
            project.add(new Project.File(files[i], files[i + 1]));
        }
        Targets targets = new Targets(NotifySettings.fromEnvironment(Map.of("ASSAY_NOTIFY_SECRET", "a".repeat(32))));
        Edit edit = new Edit(registry, ++revision, NOW);
        Plan plan = Planners.local(new EngineSettings(scratch, "1GB"), targets)
                .plan(new Project(project), "ann", edit, Optional.empty())
                .plan();
        if (!plan.refused()) {
            save(edit);
        }
        return plan;
    }

    private void change(Consumer<Deprecations> change) {
        Edit edit = new Edit(registry, ++revision, NOW);
        change.accept(new Deprecations(edit));
        save(edit);
    }

    private void save(Edit edit) {
        registry = edit.registry();
        messages = edit.messages();
        sent = messages.stream()
                .map(message -> message.event().type() + " "
                        + message.recipients().stream().map(Recipient::name).toList())
                .toList();
    }

    @Test
    void announcementsAndAlertsGoToTheirOwnChannels() {
        String support = """
                support: [{channel: a, url: 'mailto:all@example.com', scope: announcements},
                  {channel: b, url: 'mailto:bugs@example.com', scope: issues}, {channel: c, url: 'mailto:chat@example.com', scope: interactive}]
                """;
        apply("contracts/o.yaml", contract("shop", "1.0.0", "active", "a") + support);

        assertThat(new Audience(registry).ownerAndReaders("shop", List.of(FIRST.silver())))
                .flatMap(Recipient::targets)
                .containsExactly("mailto:bugs@example.com");
        for (String next :
                List.of(contract("shop", "1.1.0", "active", "a, b"), contract("shop", "2.0.0", "active", "b"))) {
            apply("contracts/o.yaml", next + support);
            assertThat(messages)
                    .flatMap(Edit.Message::recipients)
                    .flatMap(Recipient::targets)
                    .containsExactly("mailto:all@example.com");
        }
    }

    @Test
    void aPublishedVersionKeepsItsMeaningAndTheNextMajorGetsTheNewOne() {
        String money = contract("shop", "1.0.0", "active", "a").replace("integer", "number, physicalType: money");
        apply("contracts/o.yaml", money.replace("money", "double"));
        Edit earlierRelease = new Edit(registry, ++revision, NOW);
        earlierRelease.put(new StoredContract(
                new ContractVersion(
                        "shop", "1.0.0", 1, ContractVersion.State.PUBLISHED, NOW, "contracts/o.yaml", money),
                ContractReader.readStored("contracts/o.yaml", money)));
        save(earlierRelease);

        assertThat(apply("contracts/o.yaml", money).findings())
                .singleElement()
                .asString()
                .contains("warning: 1.0.0 keeps the meaning", "double", "decimal(19,4)");
        assertThat(errors(apply("contracts/o.yaml", money.replace("1.0.0", "1.0.1"))))
                .contains("need a major");
        assertThat(errors(apply("contracts/o.yaml", money.replace("1.0.0", "2.0.0"))))
                .isEmpty();
        assertThat(registry.versionsOf("shop"))
                .map(stored -> ContractReader.readStored(
                                "contracts/o.yaml", stored.stored().source())
                        .datasets()
                        .get(0)
                        .columns()
                        .get(0)
                        .type()
                        .label())
                .containsExactly("double", "decimal(19,4)");
    }

    private static String errors(Plan plan) {
        return plan.findings().stream()
                .filter(Finding::refuses)
                .map(Finding::toString)
                .collect(Collectors.joining("\n"));
    }

    private String resolve(String name) {
        return registry.graph()
                .directory()
                .resolve(TableName.parse(name))
                .table()
                .toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.2.0 | a, b    |
            1.3.0 | a, b, c |
            2.0.0 | a       |
            1.2.0 | a, b, c | contracts/o.yaml:4: error: shop 1.2.0 is published, and a published version never changes. Make this 1.3.0
            1.2.1 | a, b, c | need a minor: make it 1.3.0
            1.3.0 | a       | need a major: make it 2.0.0
            1.1.0 | a, b    | would go back
            0.9.0 | a, b    | would go back
            """)
    void theGate(String version, String values, String refusal) {
        orders("1.2.0", "active", "a, b");
        Plan plan = orders(version, "active", values);
        assertThat(plan.refused()).isEqualTo(refusal != null);
        assertThat(errors(plan)).contains(refusal == null ? "" : refusal);
    }

    @Test
    void aDraftIsNoWayAroundTheGateAndDeprecatesNothing() {
        orders("1.0.0", "active", "a, b");
        assertThat(orders("1.1.0", "draft", "a, b, c").refused()).isFalse();
        assertThat(errors(orders("1.1.0", "draft", "a"))).contains("need a major");
        assertThat(orders("2.0.0", "draft", "a").refused()).isFalse();
        assertThat(orders("2.0.0", "draft", "z").refused()).isFalse();
        assertThat(registry.requireMajor(FIRST).state()).isEqualTo(State.LIVE);
        orders("2.0.0", "active", "z");
        assertThat(registry.requireMajor(FIRST).notice().endsAt()).isEqualTo("2026-04-15T00:00:00Z");
    }

    @Test
    void aDeprecationRemindsThoseWhoHaveNotAcknowledgedAndEndsOnlyWhenNothingReadsIt() {
        apply(
                "contracts/o.yaml",
                contract("shop", "1.0.0", "active", "a, b"),
                "assay.yaml",
                CONSUMERS,
                "gold/m.sql",
                "FROM silver.orders");
        orders("2.0.0", "active", "a");
        assertThat(sent).containsExactly("contract.deprecated [team-shop, finance, risk]");
        assertThat(resolve("silver.orders")).isEqualTo("silver.orders_v1");

        change(deprecations -> deprecations.acknowledge(FIRST, "finance"));
        change(deprecations -> deprecations.remind(FIRST, NOW));
        assertThat(sent).containsExactly("deprecation.reminder [risk]");

        Instant end = Instant.parse("2026-04-15T00:00:00Z");
        change(deprecations -> deprecations.acknowledge(FIRST, "risk"));
        change(deprecations -> assertThat(deprecations.retireIfUnused(FIRST, end, Reliance.NONE))
                .isFalse());
        assertThat(sent).containsExactly("deprecation.overdue [team-shop]");

        apply("gold/m.sql", "FROM silver.orders_v2");
        change(deprecations -> assertThat(deprecations.retireIfUnused(FIRST, end.minusSeconds(1), Reliance.NONE))
                .isFalse());
        change(deprecations -> assertThat(deprecations.retireIfUnused(FIRST, end, Reliance.NONE))
                .isTrue());
        assertThat(sent).containsExactly("contract.retired [team-shop, finance, risk]");
        assertThat(resolve("quarantine.orders")).isEqualTo("quarantine.orders_v2");
        assertThat(errors(orders("1.1.0", "active", "a, b, c"))).contains("is retired");
    }

    @Test
    void aReinstatedMajorStaysLiveAndTheNewestCannotBeRetired() {
        orders("1.0.0", "active", "a, b");
        orders("2.0.0", "active", "a");
        change(deprecations -> deprecations.reinstate(FIRST));
        orders("2.1.0", "active", "a, c");
        assertThat(registry.requireMajor(FIRST).state()).isEqualTo(State.LIVE);
        assertThat(orders("1.1.0", "active", "a, b, c").refused()).isFalse();
        assertThatThrownBy(() -> change(deprecations -> deprecations.retire(
                        new DatasetMajor("orders", 2), new MajorRequest.Retire(true, null), Reliance.NONE)))
                .hasMessageContaining("newest major");
    }

    @Test
    void mappingAValueAwayIsRemovingIt() {
        orders("1.0.0", "active", "a, b");
        String mapped = contract("shop", "1.1.0", "active", "a, b, c")
                .replace(
                        "logicalType: string,",
                        "logicalType: string, customProperties: [{property: sourceValues, value: {b: c}}],");
        assertThat(errors(apply("contracts/o.yaml", mapped))).contains("need a major", "sourceValues now replaces b");
    }

    @Test
    void aReviewLeavesADraftADraftAndItsWithdrawalIsSaid() {
        String review = "customProperties: [{property: consumerReview, value: true}]";
        apply(
                "contracts/o.yaml",
                contract("shop", "1.0.0", "active", "a") + review,
                "assay.yaml",
                "consumers: [{name: risk, reads: [silver.orders]}]");
        apply("contracts/o.yaml", contract("shop", "1.1.0", "active", "a, b") + review);
        assertThat(apply("contracts/o.yaml", contract("shop", "1.1.0", "draft", "a, c") + review)
                        .findings()
                        .toString())
                .contains("1.1.0 was in review, and is withdrawn");
        change(deprecations -> deprecations.acknowledge(FIRST, "risk"));
        assertThat(registry.contractOf(registry.requireMajor(FIRST)).stored())
                .returns("1.1.0", ContractVersion::version)
                .returns(ContractVersion.State.DRAFT, ContractVersion::state);
    }

    @Test
    void consumersHearOfANewEnumValue() {
        apply("contracts/o.yaml", contract("shop", "1.0.0", "active", "a"), "assay.yaml", CONSUMERS);
        orders("1.1.0", "active", "a, b");
        assertThat(sent).containsExactly("contract.changed [finance, risk]");
    }

    @Test
    void aModelsContractGoesThroughTheGateAndItsOwnerIsAConsumer() {
        apply(
                "contracts/o.yaml",
                contract("shop", "1.0.0", "active", "a, b"),
                "gold/m.sql",
                "FROM silver.orders",
                "gold/m.yaml",
                contract("report", "1.0.0", "active", "a, b"));
        assertThat(errors(apply("gold/m.yaml", contract("report", "1.1.0", "active", "a"))))
                .contains("gold/m.yaml:4", "need a major");
        orders("2.0.0", "active", "a");
        assertThat(sent).containsExactly("contract.deprecated [team-shop, team-report]");
    }

    @Test
    void theBlastRadiusFollowsAColumnThroughModelsOfOtherProjects() {
        orders("1.0.0", "active", "a, b");
        apply(
                "gold/staged.sql", "SELECT state AS phase FROM silver.orders",
                "gold/ids.sql", "SELECT id FROM silver.orders WHERE 'b' = 'b'",
                "platinum/open.sql", "FROM gold.staged\nWHERE phase IN ('a', 'b')",
                "assay.yaml", "consumers: [{name: ml, reads: [platinum.open]}, {name: audit, reads: [gold.ids]}]");
        Plan.Impact impact =
                orders("2.0.0", "active", "a").contracts().get(0).changes().get(0);
        assertThat(impact.models()).map(TableName::toString).containsExactly("gold.staged", "platinum.open");
        assertThat(impact.consumers()).containsExactly("ml");
        assertThat(impact.literals())
                .containsExactly(new Plan.Literal(TableName.parse("platinum.open"), "platinum/open.sql", 2, "b"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            gold/m.sql          | SELECT nope FROM silver.orders     | gold/m.sql:1: error: Binder Error
            gold/m.sql          | FROM silver.ordres                 | Did you mean silver.orders?
            gold/m.sql          | FROM gold.m                        | cycle: gold.m reads gold.m
            gold/m.sql          | FROM quarantine.orders             | A gold model cannot read quarantine.orders
            platinum/m.sql      | FROM silver.orders                 | it reads gold and platinum
            gold/m.sql          | DELETE FROM silver.orders          | Only one SELECT
            gold/m.sql          | FROM 'orders.csv'                  | Files cannot be read directly
            gold/My Model.sql   | SELECT 1                           | lower-case letters
            gold/m.yaml         | {}                                 | no model gold.m
            assay.yaml          | consumer: []                       | Did you mean consumers?
            assay.yaml          | consumers: [{name: a, reads: [gold.x]}] | assay.yaml:1: error: There is no table gold.x
            assay.yaml          | consumers: [{name: a, reads: [silver.orders], notify: [nowhere]}] | assay.yaml:1: error
            """)
    void aMistakeIsRefusedWithItsPlace(String path, String content, String message) {
        orders("1.0.0", "active", "a");
        assertThat(errors(apply(path, content))).contains(message);
    }

    @Test
    void aDatasetBelongsToOneContract() {
        orders("1.0.0", "active", "a");
        assertThat(errors(apply("contracts/x.yaml", contract("other", "1.0.0", "active", "a"))))
                .contains("belongs to the contract shop");
    }

    @Test
    void personalDataReachesGoldOnlyMaskedOrWithLeave() {
        String marked = contract("shop", "1.0.0", "active", "a")
                .replace(
                        "logicalType: string,",
                        "logicalType: string, customProperties: [{property: pii, value: true}],");
        String leaky = "SELECT id,\n upper(word) AS shout FROM silver.words";
        apply("contracts/o.yaml", marked, "silver/words.sql", "SELECT id, state AS word FROM silver.orders");
        assertThat(errors(apply("gold/m.sql", leaky)))
                .contains("gold/m.sql:2", "shout would carry the personal data in silver.orders_v1.state");
        assertThat(errors(apply("gold/m.sql", "SELECT count(*) AS n, sum(id) AS s FROM silver.words WHERE word = 'a'")))
                .isEmpty();
        assertThat(
                        errors(
                                apply(
                                        "gold/m.sql",
                                        leaky,
                                        "gold/m.yaml",
                                        "apiVersion: v3.1.0\nid: m\nversion: 1.0.0\nschema: [{name: m, customProperties: [{property: allowPii, value: true}]}]")))
                .isEmpty();
        assertThat(errors(apply("platinum/p.sql", "FROM gold.m"))).contains("into platinum.p");
    }

    @Test
    void aModelsPlainNameIsItsOldestVersion() {
        apply("gold/m_v2.sql", "SELECT 2", "gold/m_v10.sql", "SELECT 10");
        assertThat(resolve("gold.m")).isEqualTo("gold.m_v2");
    }
}
