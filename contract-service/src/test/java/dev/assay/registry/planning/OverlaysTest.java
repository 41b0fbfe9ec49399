package dev.assay.registry.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.Model;
import dev.assay.api.registry.Plan;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.model.TableSettings.Materialized;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.models.ModelContract;
import dev.assay.quality.TableRule;
import dev.assay.quality.TableRules;
import dev.assay.registry.environments.Basis;
import dev.assay.registry.state.ModelDefinitions;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What apply decides for a model beyond its own files: its folders' settings, whether a view is stored, its parents. */
class OverlaysTest {
    private static final TableName M = TableName.parse("gold.m");
    private static final String SQL = "SELECT 1 AS id, 2 AS other";
    private static final String VIEWS = "models: {gold: {materialized: view}}";

    private TestRegistry test;

    @BeforeEach
    void begin(@TempDir Path scratch) {
        test = new TestRegistry(scratch);
    }

    static String contract(String name, String version, String table) {
        return "apiVersion: v3.1.0\nkind: DataContract\nid: %1$s\nversion: %2$s\nstatus: active\nschema:\n  - {name: %1$s, %3$s}\n"
                .formatted(name, version, table);
    }

    @Test
    void aDeeperFolderWinsAndTheContractOverBothKeyByKey() {
        Plan plan = apply(
                "assay.yaml", """
                models:
                  Gold/Finance/: {publishGroup: Books, materialized: view}
                  gold: {serve: false, publishGroup: all, engine: duckdb}
                """,
                "gold/finance/m.sql", SQL,
                "gold/finance/m.yaml", contract("m", "1.0.0", "customProperties: {materialized: table}"),
                "gold/finance/v.sql", SQL,
                "gold/finances/n.sql", SQL);

        assertThat(plan.findings()).isEmpty();
        assertThat(settings("gold.m"))
                .extracting(TableSettings::materialized, TableSettings::serve, TableSettings::publishGroup)
                .containsExactly(Materialized.TABLE, false, "books");
        assertThat(settings("gold.v").materialized()).isEqualTo(Materialized.VIEW);
        assertThat(settings("gold.v").publishGroup()).isNull();
        assertThat(settings("gold.n").publishGroup()).isEqualTo("all");
        assertThat(ModelContract.settings(definition(M))).isEqualTo(settings("gold.m"));
    }

    @Test
    void anotherSettingIsAnUpdateAndOnlyAnAssayYamlTakesItAway() {
        Plan first = apply("gold/m.sql", SQL);
        Registry before = test.registry;

        Plan changed = apply("gold/m.sql", SQL, "assay.yaml", VIEWS);

        assertThat(changed.models())
                .containsExactly(new Plan.Step(
                        "gold.m",
                        Plan.Action.UPDATE,
                        null,
                        null,
                        List.of("From assay.yaml it has materialized: view.")));
        assertThat(ModelDefinitions.changedBetween(before, test.registry)).containsExactly(M);
        assertThat(Basis.of(before, before, first).movedIn(test.registry)).containsExactly("model gold.m");
        assertThat(apply("gold/m.sql", SQL).models()).containsExactly(new Plan.Step("gold.m", Plan.Action.UNCHANGED));
        assertThat(isView()).isTrue();

        apply("gold/m.sql", SQL, "assay.yaml", "");
        assertThat(isView()).isFalse();
    }

    @Test
    void aDefaultThatIsSpeltOutLaterWinsWithNoNewVersion() {
        apply("gold/m.sql", SQL, "assay.yaml", VIEWS, "gold/m.yaml", contract("m", "1.0.0", "description: x"));
        assertThat(isView()).isTrue();

        apply("gold/m.yaml", contract("m", "1.0.0", "description: x, customProperties: {materialized: table}"));
        assertThat(isView()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gold: {materialised: view}      | assay.yaml:2: error: materialised is not one of
            gold: {materialized: ephemeral} | assay.yaml:2: error: materialized must be one of
            gold: {schedule: sometimes}     | assay.yaml:2: error: schedule must be
            gold: {allowPii: true}          | assay.yaml:2: error: allowPii cannot be set for a folder
            gold: view                      | assay.yaml:2: error: gold must hold
            gold/none: {serve: false}       | assay.yaml:2: warning: There is no model in gold/none/
            marts: {serve: false}           | assay.yaml:2: warning: marts is not silver
            """)
    void aMistakeHasItsLine(String entry, String finding) {
        assertThat(apply("gold/m.sql", SQL, "assay.yaml", "models:\n  " + entry).findings())
                .singleElement()
                .asString()
                .startsWith(finding);
    }

    @Test
    void aGroupOfFoldersIsCheckedLikeAnother() {
        Plan plan = apply(
                "silver/s.sql",
                SQL,
                "gold/m.sql",
                SQL,
                "assay.yaml",
                "models: {silver: {publishGroup: g}, gold: {publishGroup: g}}");

        assertThat(plan.findings())
                .singleElement()
                .asString()
                .contains("silver is published before gold", "from its folder");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            properties: [{name: id, description: x}, {name: other}]               |
            customProperties: {serve: false}                                      |
            customProperties: {serve: true}                                       | is served
            properties: [{name: id, required: true}, {name: other}]               | has checks
            properties: [{name: id, unique: true}, {name: other}]                 | has checks
            quality: [{metric: rowCount, mustBe: 1, severity: warning}]           | has checks
            properties: [{name: id}, {name: other, relationships: [{to: m.id}]}]  | has checks
            """)
    void aViewIsStoredIfItNeedsATable(String declared, String why) {
        Plan plan = apply("gold/m.sql", SQL, "assay.yaml", VIEWS, "gold/m.yaml", contract("m", "1.0.0", declared));

        assertThat(plan.findings()).isEmpty();
        assertThat(isView()).isEqualTo(why == null);
        assertThat(plan.models().get(0).notes().stream().skip(1))
                .isEqualTo(
                        why == null
                                ? List.of()
                                : List.of("It is a view that is stored like a table, since it " + why + "."));
    }

    @Test
    void aViewInGoldMayNotShowPersonalData() {
        Plan plan = apply(
                "contracts/people.yaml",
                contract(
                        "people",
                        "1.0.0",
                        "properties: [{name: id, logicalType: integer, primaryKey: true, customProperties: {subject: person}},"
                                + " {name: email, logicalType: string, customProperties: {pii: true}}]"),
                "gold/m.sql",
                "SELECT email FROM silver.people",
                "assay.yaml",
                VIEWS);

        assertThat(plan.findings())
                .filteredOn(Finding::refuses)
                .singleElement()
                .asString()
                .contains("email would carry the personal data");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p.id        | gold.p   |
            silver.p.id | silver.p |
            gold.p.ID   | gold.p   |
            s.id        | silver.s |
            m.id        |          |
            q.id        |          | has no parent: there is no gold.q or silver.q
            p.idd       |          | gold.p has no column idd. Did you mean id?
            platinum.t.id |        | A gold model cannot read platinum.t
            below.id    |          | cycle
            """)
    void aForeignKeyFindsItsParent(String to, String parent, String refusal) {
        Plan plan = apply(
                "silver/p.sql",
                SQL,
                "silver/s.sql",
                SQL,
                "gold/p.sql",
                SQL,
                "platinum/t.sql",
                SQL,
                "gold/below.sql",
                "FROM gold.m",
                "gold/m.sql",
                SQL,
                "gold/m.yaml",
                contract("m", "1.0.0", "properties: [{name: id}, {name: other, relationships: [{to: " + to + "}]}]"));

        if (refusal != null) {
            assertThat(plan.refused()).isTrue();
            assertThat(plan.findings())
                    .anySatisfy(finding -> assertThat(finding.toString()).contains(refusal));
            return;
        }
        assertThat(plan.findings()).isEmpty();
        assertThat(model(M).dependencies())
                .map(TableName::toString)
                .isEqualTo(Stream.ofNullable(parent).toList());
        assertThat(TableRules.ofModel(M, ModelContract.of(definition(M)).orElseThrow())
                        .rules())
                .map(TableRule::name)
                .containsExactly("other.foreignKey");
    }

    private Plan apply(String... files) {
        return test.applyAs("ann", files).plan();
    }

    private StoredModel model(TableName table) {
        return test.registry.model(table).orElseThrow();
    }

    private Model definition(TableName table) {
        return ModelDefinitions.of(test.registry, model(table), test.registry.graph()::liveTableOf);
    }

    private boolean isView() {
        return test.registry.isView(model(M));
    }

    private TableSettings settings(String table) {
        return test.registry
                .datasetOf(model(TableName.parse(table)))
                .orElseThrow()
                .table();
    }
}
