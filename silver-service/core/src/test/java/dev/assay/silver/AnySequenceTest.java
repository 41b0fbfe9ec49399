package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Substitution;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.api.maintenance.Verification;
import dev.assay.contracts.model.LoadSettings.Mode;
import dev.assay.core.Cancellation;
import dev.assay.silver.RulesModel.Batch;
import dev.assay.silver.RulesModel.Row;
import dev.assay.silver.RulesModel.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random months of a data team's life, held against {@link RulesModel}. Seeded; {@code -Dassay.seeds=20} tries more. */
class AnySequenceTest extends Mishaps {
    private static final int STEPS = 16;
    private static final int ROWS = 8;

    private final Map<Long, BronzeBatch> landed = new HashMap<>();
    private final List<String> steps = new ArrayList<>();
    private RulesModel model;
    private Random random;
    private boolean history;
    private int major = 1;
    private int minor;
    private int amounts;

    static IntStream seeds() {
        return IntStream.range(0, 6 * Integer.getInteger("assay.seeds", 1));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void silverFollowsTheRulesAndVerifiesAndTakesTheNextGoodBatch(int seed) {
        random = new Random(31L * seed + 7919L * seed * seed);
        model = new RulesModel(List.of(Mode.values()).get(seed % 3));
        history = model.mode != Mode.APPEND && seed % 2 == 1;
        declare();
        load(file(1));
        while (steps.size() < STEPS) {
            int before = steps.size();
            step();
            if (steps.size() > before) {
                assertHolds();
            }
        }
        assertThat(lake.silver().verify(lake.major, order()))
                .as("%s", steps)
                .isNotEmpty()
                .allMatch(checked -> checked.status() == Verification.Status.OK);
        assertThat(load(file(0)).state).as("%s", steps).isEqualTo(State.ACCEPTED);
        assertHolds();
    }

    private void step() {
        switch (random.nextInt(15)) {
            case 0, 1, 2 -> load(file(random.nextInt(4)));
            case 3, 4 -> any(model.batches).ifPresent(batch -> load(batch.file));
            case 5 -> any(model.in(State.BLOCKED)).ifPresent(this::retry);
            case 6 -> any(model.in(State.ACCEPTED)).ifPresent(this::revert);
            case 7 -> any(model.in(State.ACCEPTED)).ifPresent(this::replace);
            case 8, 9, 10 -> any(model.in(State.ACCEPTED)).ifPresent(this::settle);
            case 11 -> patch();
            case 12 -> loosen();
            case 13 -> newMajor();
            default ->
                any(model.batches.stream()
                                .filter(batch -> batch.state != State.BLOCKED)
                                .toList())
                        .ifPresent(this::repeat);
        }
    }

    /** Every amount is new. A few discounts are no integers, which matters once the contract names them. */
    private String file(int bad) {
        int skipped = random.nextInt(ROWS + 1);
        String prefix = model.mode == Mode.APPEND ? "F" + amounts + "-" : "K";
        int firstBad = random.nextInt(ROWS);
        boolean fraction = bad == 1 && random.nextBoolean();
        return csv("id,amount,discount", 0, ROWS - 1, i -> {
            int place = (i + ROWS - firstBad) % ROWS;
            String amount = place >= bad
                    ? String.valueOf(++amounts)
                    : random.nextBoolean() ? "n/a" : String.valueOf(model.maximum + ++amounts);
            return prefix + (i < skipped ? i : i + 1) + "," + amount + "," + (fraction && place == 1 ? "2.50" : "1");
        });
    }

    private Batch load(String file) {
        BronzeBatch bronze = lake.land(file);
        Batch batch = note(bronze, file);
        steps.add("load " + batch.id + " " + file.replace('\n', ' '));
        judged(batch, lake.promote(bronze), false);
        return batch;
    }

    private Batch note(BronzeBatch bronze, String file) {
        long place = bronze.substitution() == null
                ? bronze.batchId()
                : bronze.substitution().place();
        Batch batch = new Batch(bronze.batchId(), place, file);
        landed.put(batch.id, bronze);
        model.batches.add(batch);
        return batch;
    }

    private void judged(Batch batch, Verdict verdict, boolean budgetAccepted) {
        String stop = model.stopOf(batch, budgetAccepted);
        assertThat(String.join(",", stops(verdict))).as("%s", steps).isEqualTo(stop);
        assertThat(verdict.accepted()).as("%s", steps).isEqualTo(stop.isEmpty());
        assertThat(AnyOrderTest.accountedFor(verdict.rows())).isEqualTo(ROWS);
        batch.state = stop.isEmpty() ? State.ACCEPTED : State.BLOCKED;
    }

    private void retry(Batch batch) {
        boolean accepting = random.nextBoolean();
        steps.add("retry " + batch.id + (accepting ? " accepting" : ""));
        Acceptance accept = accepting ? new Acceptance(List.of("maxRejectedPercent"), "known") : null;
        Order order = new Order("step-" + steps.size(), accept, new Cancellation());
        judged(batch, lake.silver().retry(lake.major, landed.get(batch.id), order), accepting);
    }

    /** The same load once more, under its key. */
    private void repeat(Batch batch) {
        steps.add("repeat " + batch.id);
        assertThat(lake.promote(landed.get(batch.id)).accepted())
                .as("%s", steps)
                .isEqualTo(batch.state == State.ACCEPTED);
    }

    private void revert(Batch batch) {
        steps.add("revert " + batch.id);
        assertThat(lake.silver().revert(lake.major, batch.id, order()).map(Rebuilt::blocked))
                .as("%s", steps)
                .contains(false);
        batch.state = State.OUT;
    }

    private void replace(Batch old) {
        String file = file(1);
        steps.add("replace " + old.id + " " + file.replace('\n', ' '));
        BronzeBatch bronze = new Substitutes(lake).landInPlaceOf(old.id, Substitution.Kind.REPLACEMENT, file);
        old.state = State.OUT;
        judged(note(bronze, file), lake.promote(bronze), false);
    }

    private void settle(Batch batch) {
        any(batch.rows.stream().filter(model::isRejected).toList()).ifPresent(row -> {
            long number = batch.rows.indexOf(row) + 1L;
            if (random.nextInt(3) == 0) {
                steps.add("dismiss " + row.batchId + ":" + number);
                new Substitutes(lake).dismiss(row.batchId, number);
                row.dismissed = true;
            } else {
                fix(row, number);
            }
        });
    }

    private void fix(Row row, long number) {
        row.amount = String.valueOf(++amounts + (random.nextInt(4) == 0 ? model.maximum : 0));
        steps.add("fix " + row.batchId + ":" + number + " to " + row.amount);
        Verdict verdict = new Substitutes(lake)
                .fix("_batch_id,_row,amount\n" + row.batchId + "," + number + "," + row.amount + "\n")
                .verdict();
        assertThat(verdict.blockedBecause()).as("%s", steps).isNull();
        row.batchId = verdict.batchId();
    }

    private void patch() {
        if (model.hasDiscount) {
            return;
        }
        steps.add("patch");
        List<String> before = model.silver();
        model.hasDiscount = true;
        boolean rowsWouldLeave = !model.silver().containsAll(before);
        minor++;
        assertThat(declare()).as("%s", steps).isEqualTo(rowsWouldLeave ? List.of("rowsWouldLeave") : List.of());
        if (rowsWouldLeave) {
            model.hasDiscount = false;
            minor++;
            assertThat(declare()).isEmpty();
        }
    }

    private void loosen() {
        steps.add("loosen");
        model.maximum += 1000;
        minor++;
        assertThat(declare()).as("%s", steps).isEmpty();
    }

    /** Only the newest major is followed. It is held to its budget, so it waits while the table is over that. */
    private void newMajor() {
        if (100 * model.quarantine().size()
                > RulesModel.BUDGET_PERCENT * ROWS * model.in(State.ACCEPTED).size()) {
            return;
        }
        steps.add("major");
        major++;
        assertThat(declare()).as("%s", steps).isEmpty();
    }

    /** Returns the stops that it meets. */
    private List<String> declare() {
        lake.contract(
                major + "." + minor + ".0",
                List.of(
                        "loadMode: " + model.mode.label(),
                        "maxRejectedPercent: " + RulesModel.BUDGET_PERCENT,
                        "history: " + history),
                Stream.of(
                                model.mode == Mode.APPEND ? "name: id, logicalType: string" : ID,
                                "name: amount, logicalType: integer, logicalTypeOptions: {maximum: " + model.maximum
                                        + "}",
                                "name: discount, logicalType: integer")
                        .limit(model.hasDiscount ? 3 : 2)
                        .toArray(String[]::new));
        return lake.silver().conform(lake.major, order()).stream()
                .flatMap(rebuilt -> rebuilt.checks().stream())
                .filter(Check::blocks)
                .map(Check::name)
                .toList();
    }

    private void assertHolds() {
        assertThat(lake.rows("SELECT id, amount FROM silver.t_v" + major))
                .as("%s", steps)
                .containsExactlyInAnyOrderElementsOf(model.silver());
        String blocked =
                model.in(State.BLOCKED).stream().map(batch -> ", " + batch.id).reduce("0", String::concat);
        assertThat(lake.rows(
                        "SELECT id, amount FROM quarantine.t_v" + major + " WHERE _batch_id NOT IN (" + blocked + ")"))
                .as("%s", steps)
                .containsExactlyInAnyOrderElementsOf(model.quarantine());
        assertThat(new KeysInQuarantine(lake.lake, lake.engine, lake.ledger).count(lake.major, new Cancellation()))
                .as("%s", steps)
                .isEqualTo(model.staleKeys());
    }

    private Order order() {
        return Order.plain("step-" + steps.size());
    }

    private <T> Optional<T> any(List<T> choices) {
        return choices.isEmpty() ? Optional.empty() : Optional.of(choices.get(random.nextInt(choices.size())));
    }
}
