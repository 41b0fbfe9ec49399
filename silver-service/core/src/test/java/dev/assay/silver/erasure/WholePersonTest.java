package dev.assay.silver.erasure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.api.privacy.Identifiers;
import dev.assay.api.privacy.PersonalColumn;
import dev.assay.api.privacy.PersonalColumn.Use;
import dev.assay.api.registry.Model;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.ingest.erasure.BronzeErasure;
import dev.assay.maintenance.PersonSearch;
import dev.assay.models.BuiltFrom;
import dev.assay.models.Rollbacks;
import dev.assay.models.StandingModel;
import dev.assay.sealing.CellCipher;
import dev.assay.sealing.SealKey;
import dev.assay.sealing.Sealing;
import dev.assay.silver.LiveMajor;
import dev.assay.silver.Order;
import dev.assay.silver.Substitutes;
import dev.assay.storage.LocalFileIO;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An erasure leaves nothing of its person, or says where it has. */
class WholePersonTest extends People {
    private static final TableName MODEL = TableName.parse("gold.m");

    @Test
    void aNewVersionIsNotBlamedForTheRowsThatAnErasureIsTaking() {
        String listed = STATUS + ", logicalTypeOptions: {maxLength: %d}";
        contract(List.of(), ID, WHO, listed.formatted(4));
        lake.load("id,who,status\n1,ada,new\n2,bob,paid\n");
        LiveMajor looser = lake.contract("1.1.0", List.of(), ID, WHO, listed.formatted(9)).major;
        LiveMajor stricter = lake.contract("1.2.0", List.of(), ID, WHO, listed.formatted(3)).major;
        contract(List.of(), ID, WHO, listed.formatted(4));

        lake.erase(
                "ada",
                () -> assertThatThrownBy(() -> checksOf(looser)).hasMessageContaining("has yet to follow an erasure"));

        assertThat(checksOf(looser)).isEmpty();
        assertThat(checksOf(stricter)).map(Check::name).containsExactly("rowsWouldLeave");
    }

    private List<Check> checksOf(LiveMajor proposed) {
        LiveMajor latest = new LiveMajor(proposed.dataset(), proposed.version(), Long.MAX_VALUE);
        return lake.silver()
                .preview(latest, List.of(), null, Order.plain("plan"))
                .checks();
    }

    @Test
    void whatDoesNotFitItsColumnIsSealedAndGoes() throws Exception {
        contract(
                List.of("onErase: redact"),
                ID,
                WHO,
                "name: age, logicalType: integer",
                "name: land, logicalType: string, logicalTypeOptions: {maxLength: 2}",
                "name: device, logicalType: object, properties: [{name: os, logicalType: string}]");
        Verdict verdict = lake.load("""
                {"id": "1", "who": "ada", "age": 30, "device": {"os": "ios", "phone": "070-SECRET"}}
                {"id": "2", "who": "ada", "age": "SECRET@example.com"}
                {"id": "3", "who": "ada", "land": "SECRET street"}
                {"id": "4", "who": "bob", "age": "n/a", "device": {"os": "x", "phone": "his"}}
                """);

        assertThat(Json.write(verdict)).doesNotContain("SECRET");
        assertThat(layersWith("SECRET")).isEmpty();
        assertThat(lake.rows("SELECT age, land FROM quarantine.t_v1 ORDER BY _row"))
                .containsExactly("SECRET@example.com|NULL", "NULL|SECRET street", "n/a|NULL");
        assertThat(lake.rows("SELECT device FROM bronze.t WHERE id = '1'").get(0))
                .contains("070-SECRET");

        lake.erase("ada");

        assertThat(lake.rows("FROM bronze.t").toString())
                .doesNotContain("SECRET")
                .contains("his");
        assertThat(lake.rows("SELECT age, land FROM quarantine.t_v1 ORDER BY _row"))
                .containsExactly("[erased]|NULL", "NULL|[erased]", "n/a|NULL");
        assertSilver("id, who, age, device.os", "1|NULL|30|ios");
    }

    @Test
    void aCellThatOnlyLooksSealedIsKeptAsItCame() {
        contract(List.of(), ID, WHO, STATUS);
        String odd = "\u0001s:1:AAAA\u0001x";
        lake.load("id,who,status\n1,ada," + odd + "\n");

        assertSilver("status", odd);
    }

    @Test
    void shortValuesSealToOneLength() {
        SealKey key = new SealKey(1, SealKey.random(SealKey.BYTES));
        CellCipher cipher = new CellCipher();
        List<String> values = List.of("", "no", "positive", "ÿ".repeat(16));
        List<String> cells = values.stream()
                .map(value -> cipher.seal("s:", List.of(key), value))
                .toList();

        assertThat(cells.stream().map(String::length).distinct()).hasSize(1);
        assertThat(cells.stream().map(cell -> cipher.open(cell, Map.of(1L, key)).orElseThrow()))
                .isEqualTo(values);
    }

    @Test
    void aCrashBeforeTheClearFilesAreDeletedLeavesThemOnlyUntilTheRetry() throws Exception {
        lake.contract("1.0.0", List.of(), ID, "name: email, logicalType: string");
        lake.load("id,email\n1,ada@example.com\n");
        lake.build("gold.m", "FROM silver.t_v1");
        lake.contract("1.1.0", List.of(), ID, "name: email, logicalType: string, customProperties: {mask: redact}");

        crashAndRetry(
                "bronze.t", () -> lake.bronze().prepare(Sealing.of(List.of(lake.major.dataset())), new Cancellation()));
        crashAndRetry("silver.t_v1", () -> lake.silver().conform(lake.major, Order.plain("apply")));
        crashAndRetry("gold.m", () -> lake.build("gold.m", "FROM silver.t_v1"));

        assertThat(layersWith("ada@example")).isEmpty();
        assertThat(lake.rows("SELECT email FROM gold.m")).containsExactly("***");
    }

    private void crashAndRetry(String table, Runnable step) {
        lake.catalog.atNextCommit(table, commit -> {
            commit.run();
            throw new IllegalStateException("crash");
        });
        assertThatThrownBy(step::run).hasMessage("crash");
        step.run();
    }

    @Test
    void aReadWhoseFilesAnErasureTakesIsToBeStartedAgainAndIsNotBlamed() {
        contract(List.of(), ID, WHO);
        lake.load("id,who\n1,ada\n");
        TableName silver = lake.major.silver();

        try (UserSql select = UserSql.bind(
                lake.settings,
                new Cancellation(),
                "FROM " + silver,
                Map.of(silver, lake.lake.get(silver).files()))) {
            lake.erase("ada");

            assertThatThrownBy(() -> select.forEachRow(row -> {}))
                    .isInstanceOfSatisfying(
                            AssayException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INTERRUPTED));
        }
    }

    @Test
    void aForeignKeyToThemCountsAsAMarkInAProjectThatWasStoredWithoutOne() throws Exception {
        contract(List.of(), WHO + ", primaryKey: true");
        lake.load("who\nada\nbob\n");
        lake.dataset("orders");
        contract(
                List.of(),
                ID,
                "name: customer, logicalType: string, relationships: [{to: t.who}]",
                "name: eur, logicalType: integer");
        lake.load("id,customer,eur\n1,ada,10\n2,bob,20\n");

        lake.erase("ada");

        assertSilver("sum(eur)", "20");
        assertThat(lake.rows("SELECT customer FROM bronze.orders ORDER BY _row"))
                .containsExactly("NULL", "bob");
    }

    @Test
    void theRowThatAFixGaveToThemGoesToo() {
        contract(List.of(), ID, WHO, EMAIL, "name: n, logicalType: integer");
        lake.load("id,who,email,n\n1,adda,ada@example.com,x\n2,adda,adda@example.com,1\n");
        new Substitutes(lake).fix("_batch_id,_row,who,n\n1,1,ada,1\n");

        lake.erase("ada");

        assertThat(lake.rows("SELECT email FROM bronze.t WHERE email IS NOT NULL"))
                .containsExactly("adda@example.com");
        assertSilver("id", "2");
    }

    @Test
    void aFailingCheckIsToldAndHoldsNothingBack() {
        lake.contract(
                "1.0.0",
                List.of(),
                ID
                        + ", quality: [{type: sql, name: two, query: 'SELECT count(*) FROM {object}', mustBeGreaterThan: 1}]",
                WHO);
        lake.load("id,who\n1,ada\n2,bob\n");

        assertThat(lake.erase("ada").rebuilt().get(0).checks())
                .extracting(Check::status)
                .containsExactly(Check.Status.ACCEPTED);
        assertSilver("who", "bob");
    }

    @Test
    void theSearchFindsAMentionInSomebodyElsesRowEvenInAnOldVersion() {
        contract(List.of(), ID, WHO, EMAIL, STATUS);
        lake.load("id,who,email,status\n1,ada,ada@example.com,ask ada@example.com\n");
        lake.dataset("u");
        contract(List.of(), ID, WHO, STATUS);
        lake.load("id,who,status\n1,bob,call ada@example.com\n");
        lake.load("id,who,status\n1,bob,done\n");
        lake.silver().rebuild(lake.major, Order.plain("rebuild"));

        PersonSearch search =
                new PersonSearch(lake.lake, lake.engine, lake.erase("ada").known(), new Cancellation());

        assertThat(search.in(lake.major.silver(), lake.sealing()).remains().detail())
                .isEqualTo("cells of status");
        assertThat(search.in(TableName.bronze("t"), lake.dataset("t").sealing()).remains())
                .isNull();
    }

    @Test
    void someoneWithThousandsOfValuesIsErasedToo() {
        contract(List.of(), ID, WHO, EMAIL);
        lake.load(IntStream.range(0, 6_000)
                .mapToObj(n -> n + ",ada,a.rather.long.address." + n + "@example.com\n")
                .collect(Collectors.joining(
                        "", "id,who,email\n", "g,,a.rather.long.address.5999@example.com\nb,bob,\n")));

        lake.erase("ada");

        assertSilver("id", "b");
    }

    @Test
    void aLostFileOfAnEarlierVersionDoesNotStopTheSearch() {
        contract(List.of(), ID, WHO);
        lake.load("id,who\n1,bob\n");
        String lost = lake.lake.get(lake.major.silver()).files().data().get(0);
        lake.silver().rebuild(lake.major, Order.plain("rebuild"));
        assertThat(LocalFileIO.pathOf(lost).toFile().delete()).isTrue();

        PersonSearch search =
                new PersonSearch(lake.lake, lake.engine, lake.erase("ada").known(), new Cancellation());

        assertThat(search.in(lake.major.silver(), lake.sealing()).changesNothing())
                .isTrue();
    }

    @Test
    void aModelIsFollowedByWhatItsVersionsWereBuiltFrom() {
        contract(List.of(), ID, WHO);
        lake.load("id,who\n1,ada\n");
        lake.build("gold.m", "FROM silver.t_v1");
        lake.build("platinum.p", "FROM gold.m");
        lake.build("gold.m", "SELECT 1 AS n");
        lake.build("gold.other", "SELECT 1 AS n");

        assertThat(new BuiltFrom(lake.lake, List.of(Layer.GOLD, Layer.PLATINUM)).any(List.of("t"), List.of()))
                .containsExactly(MODEL, TableName.parse("platinum.p"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"integer", "string"})
    void anIdThatCannotBeOneIsNotAnotherPersonWithTheirAddress(String type) {
        contract(
                List.of(),
                ID,
                WHO.replace("string", type),
                EMAIL,
                "name: phone, logicalType: string, customProperties: {pii: true}");
        lake.load(
                "id,who,email,phone\na,1,amy@example.com,+44 7700 900601\nb,,amy@example.com,\nc,amy@example.com,,\nd,,,+447700900601\ne,2,,\n");

        lake.erase("1");

        assertSilver("id", "e");
        assertThat(lake.rows("FROM bronze.t").toString()).doesNotContain("amy@");
    }

    @Test
    void mentionsInOtherPeoplesRowsCanBeReplacedAndStaySealed() throws Exception {
        contract(List.of(), ID, WHO, EMAIL, STATUS, "name: diary, logicalType: string, customProperties: {pii: true}");
        lake.load(
                "id,who,email,status,diary\n1,ada,ada@example.com,,\n2,bob,,ask ada@example.com,loves ada@example.com\n");
        Identifiers known = lake.erase("ada").known();
        BronzeErasure table =
                new BronzeErasure(lake.lake, lake.engine, lake.keys, lake.sealing(), List.of(), new Cancellation());

        table.replaceMentions(known, table.batchesMentioning(known));

        assertThat(lake.rows("SELECT status, diary FROM bronze.t WHERE id = '2'"))
                .containsExactly("ask " + known.pseudonym() + "|loves " + known.pseudonym());
        assertThat(layersWith("loves")).containsExactly("silver");
    }

    private StandingModel.Left eraseFromHeld(String sql, PersonalColumn... carried) {
        contract(
                List.of(),
                WHO.replace("string", "integer") + ", primaryKey: true",
                "name: name, logicalType: string, customProperties: {pii: true}",
                "name: boss, logicalType: integer, customProperties: {pii: true}",
                "name: points, logicalType: integer");
        lake.load("who,name,boss,points\n1,Ada King,,5\n2,Bob Hope,1,1\n");
        TableName silver = lake.major.silver();
        Model model = new Model(MODEL, "m.sql", sql, List.of(new Model.Input(silver, silver)));
        lake.build(carried.length == 0 ? model : model.carrying(List.of(carried)));
        lake.build("gold.m", "SELECT name FROM silver.t_v1");
        new Rollbacks(lake.lake, lake.engine)
                .rollBack(new RollbackRequest(MODEL, 1, "wrong", null), "rollback", new Cancellation());
        return new StandingModel(lake.lake, lake.engine, lake.erase("1").known(), new Cancellation()).erase(MODEL);
    }

    @Test
    void aHeldModelWithTheIdLosesTheirRowAndAnyReferenceToThemAndStaysHeld() throws Exception {
        StandingModel.Left left = eraseFromHeld(
                "SELECT who AS buyer, split_part(name, ' ', 1) AS given, boss, points FROM silver.t_v1",
                new PersonalColumn("buyer", Use.ID, "customer"),
                new PersonalColumn("given", Use.DERIVED, null),
                new PersonalColumn("boss", Use.REFERENCE, "customer"));

        assertThat(left.tidied().blocks()).isFalse();
        assertThat(left.warnings()).isEmpty();
        assertThat(lake.rows("FROM gold.m")).containsExactly("2|Bob|NULL|1");
        assertThat(layersWith("Ada King")).isEmpty();
        assertThat(lake.build("gold.m", "SELECT 1").status()).isEqualTo(ModelOutcome.Status.HELD);
    }

    @Test
    void withoutItTheirRowIsKnownByTheirValuesAndWhatCannotBeRecognisedIsEmptied() {
        StandingModel.Left left = eraseFromHeld(
                "SELECT name, split_part(name, ' ', 1) AS given, points FROM silver.t_v1",
                new PersonalColumn("name", Use.COPY, null),
                new PersonalColumn("given", Use.DERIVED, null));

        assertThat(lake.rows("FROM gold.m")).containsExactly("Bob Hope|NULL|1");
        assertThat(left.warnings().get(0).detail()).endsWith("NULL in given");
    }

    @Test
    void aVersionThatDoesNotSayWhatItCarriesIsNotCalledClear() {
        assertThat(eraseFromHeld("SELECT who, points FROM silver.t_v1").tidied().blocks())
                .isTrue();
        assertThat(lake.rows("FROM gold.m")).containsExactly("2|1");
    }
}
