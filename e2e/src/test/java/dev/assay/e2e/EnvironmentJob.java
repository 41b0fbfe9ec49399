package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.assay.api.environments.Difference;
import dev.assay.api.query.ModelTrial;
import dev.assay.core.Json;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/**
 * A step in the life of an environment that gives {@link Billing}'s fees another rate.
 *
 * @param published production's rate before it
 */
record EnvironmentJob(Kind kind, int rate, int published) implements Job {
    static final String LANE = "environments";

    static List<Job> lifeOf(int rate, int published, boolean promoted) {
        return List.of(
                new EnvironmentJob(Kind.ENVIRONMENT_APPLY, rate, published),
                new EnvironmentJob(Kind.ENVIRONMENT_DIFF, rate, published),
                new EnvironmentJob(promoted ? Kind.ENVIRONMENT_PROMOTE : Kind.ENVIRONMENT_DROP, rate, published));
    }

    @Override
    public String name() {
        return "rate-" + rate;
    }

    @Override
    public String lane() {
        return LANE;
    }

    @Override
    public List<Object> command(Stack stack, String twin) {
        return switch (kind) {
            case ENVIRONMENT_APPLY -> List.of("apply", Billing.write(stack, LANE, twin, rate), "--env", name());
            case ENVIRONMENT_DIFF -> List.of("env", "diff", name());
            case ENVIRONMENT_PROMOTE -> List.of("env", "promote", name());
            default -> List.of("env", "drop", name());
        };
    }

    @Override
    public void check(Result result, boolean repeated, Clients clients) {
        switch (kind) {
            case ENVIRONMENT_APPLY -> result.exits(0);
            case ENVIRONMENT_DIFF -> checkDifference(Json.read(result.exits(0).out(), Difference.class));
            default -> checkEnd(result, repeated, clients);
        }
    }

    private void checkDifference(Difference difference) {
        assertThat(difference.tables()).singleElement().satisfies(fees -> {
            ModelTrial.Movement moved = Objects.requireNonNull(fees.movement(), fees.trouble());
            assertThat(moved.rowsAfter()).isPositive();
            assertThat(moved.totals())
                    .contains(new ModelTrial.Total(
                            "rate",
                            Long.toString(published * Objects.requireNonNull(moved.rowsBefore())),
                            Long.toString(rate * moved.rowsAfter())));
            if (fees.sameBatches()) {
                ModelTrial.Total fee = moved.totals().stream()
                        .filter(total -> total.column().equals("fee"))
                        .findFirst()
                        .orElseThrow();
                assertThat(Long.parseLong(fee.after()) * published).isEqualTo(Long.parseLong(fee.before()) * rate);
            }
        });
    }

    private void checkEnd(Result result, boolean repeated, Clients clients) {
        boolean doneBefore = repeated && result.status() == 2;
        if (doneBefore) {
            result.says("There is no environment " + name());
        } else {
            result.exits(0);
        }
        assertThat(clients.ask("env", "list", "--json").exits(0).json()).isEmpty();
        Runnable published = () -> assertThat(clients.rows("SELECT DISTINCT rate FROM gold.fees"))
                .containsExactly(Integer.toString(kind == Kind.ENVIRONMENT_PROMOTE ? rate : this.published));
        if (doneBefore) {
            // Nobody has waited for the promotion's run.
            await().atMost(Clients.PATIENCE.multipliedBy(4))
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(published::run);
        } else {
            published.run();
        }
    }
}
