package dev.assay.registry.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.Preview;
import dev.assay.api.batches.Reliance;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.MajorRequest;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.Proposal;
import dev.assay.api.registry.TableEntry;
import dev.assay.api.registry.Withdrawal;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.contracts.model.Version;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.notifications.NotifySettings;
import dev.assay.notifications.Recipient;
import dev.assay.notifications.Targets;
import dev.assay.registry.lifecycle.Deprecations;
import dev.assay.registry.lifecycle.Effect;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stops over the stored rows, and the withdrawal of a version, on edits that stay in memory. */
class ChangingVersionsTest {
    private static final Instant NOW = Instant.parse("2026-01-15T00:00:00Z");
    private static final DatasetMajor FIRST = new DatasetMajor("orders", 1);
    private static final String NOTE = ", {name: note, logicalType: string}";
    private static final Project.File CONSUMER =
            new Project.File("assay.yaml", "consumers: [{name: finance, reads: [silver.orders]}]");
    private static final Acceptance MEANT = new Acceptance(List.of("rowsWouldLeave"), "test rows");

    @TempDir
    Path scratch;

    private Registry registry = Registry.EMPTY;
    private Edit edit = new Edit(registry, 0, NOW);
    private boolean rowsWouldLeave;
    private Reliance reliance = Reliance.NONE;

    private Optional<Preview> preview(Proposal proposal) {
        Check leaving =
                new Check("rowsWouldLeave", Check.Severity.ERROR, Check.Status.FAILED, BigDecimal.ONE, "0", null, null);
        return Optional.of(new Preview(
                FIRST.silver(),
                4,
                0,
                List.of(),
                0,
                rowsWouldLeave ? List.of(leaving.under(proposal.accept())) : List.of()));
    }

    private static Project orders(String version, String columns, Project.File... more) {
        List<Project.File> files = new ArrayList<>(List.of(more));
        files.add(new Project.File("contracts/o.yaml", """
                apiVersion: v3.1.0
                kind: DataContract
                id: shop
                version: %s
                status: active
                team: {name: team}
                schema: [{name: orders, properties: [{name: id, logicalType: integer}%s]}]
                """.formatted(version, columns)));
        return new Project(files);
    }

    private Planner.Planned apply(Project project) {
        edit = new Edit(registry, edit.revision() + 1, NOW);
        Planner.Planned planned = Planners.local(
                        engine(),
                        new Targets(NotifySettings.fromEnvironment(Map.of("ASSAY_NOTIFY_SECRET", "a".repeat(32)))))
                .plan(project, "ann", edit, Optional.of(this::preview));
        if (!planned.plan().refused()) {
            registry = edit.registry();
        }
        return planned;
    }

    private Effect withdraw(String version) {
        return withdraw(version, null);
    }

    private Effect withdraw(String version, Acceptance accept) {
        edit = new Edit(registry, edit.revision() + 1, NOW);
        Effect effect = new WithdrawalPlanner(engine(), this::preview, major -> reliance)
                .withdraw(edit, "orders", Version.parse(version), new Withdrawal("a slip", accept));
        registry = edit.registry();
        return effect;
    }

    private EngineSettings engine() {
        return new EngineSettings(scratch, "1GB");
    }

    private List<String> told() {
        return edit.messages().stream()
                .map(message -> message.event().type() + " "
                        + message.recipients().stream().map(Recipient::name).toList())
                .toList();
    }

    @Test
    void aStopRefusesTheProjectUntilItIsAcceptedOnRecordAndForItsRun() {
        apply(orders("1.0.0", ""));
        rowsWouldLeave = true;

        assertThat(apply(orders("1.0.1", NOTE)).plan().findings().toString())
                .contains("error", "assay apply DIR --accept rowsWouldLeave --reason TEXT");
        assertThat(registry.requireMajor(FIRST).version()).hasToString("1.0.0");

        assertThat(apply(orders("1.0.1", NOTE).accepting(MEANT)).refresh().accept())
                .isEqualTo(MEANT);
        assertThat(registry.requireMajor(FIRST).version()).hasToString("1.0.1");
        assertThat(edit.history()).contains(new Edit.HistoryItem("shop", "accepted", "rowsWouldLeave: test rows"));
    }

    @Test
    void aPlanForeseesThatATableCannotCatchUpWithAnUnchangedVersion() {
        apply(orders("1.0.0", ""));
        rowsWouldLeave = true;

        assertThat(apply(orders("1.0.0", "")).plan().refused()).isTrue();
    }

    @Test
    void aWithdrawnPatchGivesWayToTheVersionBeforeItUnderALaterRevision() {
        apply(orders("1.0.0", "", CONSUMER));
        apply(orders("1.0.1", NOTE));

        assertThat(withdraw("1.0.1").refresh().datasets()).containsExactly("orders");

        Major major = registry.requireMajor(FIRST);
        assertThat(major.version()).hasToString("1.0.0");
        assertThat(registry.contractOf(major).stored().revision()).isEqualTo(edit.revision());
        assertThat(told()).containsExactly("contract.withdrawn [team, finance]");
        assertThat(edit.history())
                .containsExactly(new Edit.HistoryItem("shop", "withdrawn", "1.0.1; 1.0.0 is in force again. a slip"));
        assertThat(apply(orders("1.0.1", NOTE.replace("string", "date"))).plan().refused())
                .isFalse();
    }

    @Test
    void aWithdrawnMajorLosesItsTablesAndTheOneBeforeItIsNoLongerDeprecated() {
        apply(orders("1.0.0", NOTE, CONSUMER));
        apply(orders("2.0.0", ""));

        assertThat(withdraw("2.0.0").purge())
                .map(TableName::toString)
                .containsExactly("silver.orders_v2", "quarantine.orders_v2");
        assertThat(registry.majors()).singleElement().returns(TableEntry.State.LIVE, Major::state);
        assertThat(told())
                .containsExactly("contract.withdrawn [team, finance]", "deprecation.cancelled [team, finance]");
    }

    @Test
    void aMajorWithBatchesOfItsOwnIsWithdrawnOnlyIfThatIsMeant() {
        apply(orders("1.0.0", NOTE));
        apply(orders("2.0.0", ""));
        reliance = new Reliance(List.of(4L, 7L), List.of());

        assertThatThrownBy(() -> withdraw("2.0.0"))
                .hasMessageContainingAll("only it has: 4, 7.", "withdraw orders@2.0.0 --accept rowsWouldLeave");
        assertThat(withdraw("2.0.0", MEANT).purge()).isNotEmpty();
    }

    @Test
    void aMajorWithParentsOfItsOwnRetiresOnlyByForceAndThenTheChildrenFollow() {
        apply(orders("1.0.0", NOTE));
        apply(orders("2.0.0", ""));
        Reliance parents =
                new Reliance(List.of(), List.of(new Reliance.Children(TableName.parse("silver.items_v1"), 2)));
        Deprecations deprecations = new Deprecations(edit);

        assertThat(deprecations.retireIfUnused(FIRST, NOW.plus(Duration.ofDays(365)), parents))
                .isFalse();
        assertThatThrownBy(() -> deprecations.retire(FIRST, new MajorRequest.Retire(false, null), parents))
                .hasMessageContaining("2 in silver.items_v1");
        RefreshRequest refresh = deprecations
                .retire(FIRST, new MajorRequest.Retire(true, null), parents)
                .refresh();
        assertThat(refresh.datasets()).containsExactly("orders");
        assertThat(refresh.accept().checks()).containsExactly("rowsWouldLeave");
    }

    @Test
    void onlyTheNewestCanGoAndOnlyIfNothingNeedsIt() {
        apply(orders("1.0.0", ""));
        assertThatThrownBy(() -> withdraw("1.0.0")).hasMessageContaining("no live version before it");

        apply(orders("1.0.1", NOTE, new Project.File("gold/m.sql", "SELECT note FROM silver.orders")));
        assertThatThrownBy(() -> withdraw("1.0.0")).hasMessageContaining("withdraw orders@1.0.1");
        assertThatThrownBy(() -> withdraw("1.0.2")).hasMessageContaining("no version 1.0.2");
        assertThatThrownBy(() -> withdraw("1.0.1")).hasMessageContaining("gold/m.sql");

        apply(orders("1.0.1", NOTE, new Project.File("gold/m.sql", "SELECT id FROM silver.orders")));
        rowsWouldLeave = true;
        assertThatThrownBy(() -> withdraw("1.0.1"))
                .hasMessageContaining("withdraw orders@1.0.1 --accept rowsWouldLeave");
    }

    @Test
    void aWithdrawalDoesNotTakePersonalDataOutOfAnErasuresReach() {
        apply(orders("1.0.0", ""));
        apply(orders("1.1.0", NOTE.replace("}", ", customProperties: [{property: pii, value: true}]}")));

        assertThatThrownBy(() -> withdraw("1.1.0")).hasMessageContaining("marks orders.note as personal");
    }
}
