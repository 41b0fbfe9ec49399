package dev.assay.registry.sources;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.Problem;
import dev.assay.api.runs.PullRequest;
import dev.assay.api.sources.Source;
import dev.assay.core.ErrorCode;
import dev.assay.kit.database.AdvisoryLocks;
import dev.assay.notifications.Details;
import dev.assay.notifications.Dispatcher;
import dev.assay.notifications.Event;
import dev.assay.notifications.Outbox;
import dev.assay.registry.notices.Audience;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.store.RegistryStore;
import dev.assay.stored.BuildFormats;
import dev.assay.workflows.api.SourceRegistryActivities;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** How each source's last fetch went. An outage is told when it begins, if its kind changes, and when it is over. */
@Singleton
public class SourceStates implements SourceRegistryActivities {
    private final RegistryStore store;
    private final Jdbi jdbi;
    private final Clock clock;
    private final Dispatcher dispatcher;

    record State(
            String runId,
            Instant fetchedAt,
            @Nullable Instant failingSince,
            @Nullable Problem problem) {}

    SourceStates(RegistryStore store, Jdbi jdbi, Clock clock, Dispatcher dispatcher) {
        this.store = store;
        this.jdbi = jdbi;
        this.clock = clock;
        this.dispatcher = dispatcher;
    }

    @Override
    public Source sourceToPull(PullRequest request) {
        Registry registry = store.read();
        Source source = registry.requireSource(required(request.source(), "source"));
        if (request.backfill() != null) {
            Backfills.check(registry, source, request.backfill());
        }
        return source;
    }

    @Override
    public void reportFetch(String name, String runId, @Nullable Problem trouble, @Nullable List<String> datasets) {
        Registry registry = store.read();
        registry.source(name)
                .ifPresent(source -> jdbi.useTransaction(transaction -> {
                    AdvisoryLocks.holdFor(transaction, "source " + name);
                    Instant now = clock.instant();
                    Optional<Instant> outage = of(transaction, name).map(State::failingSince);
                    Instant since = outage.orElse(now);
                    transaction
                            .createUpdate("""
                            INSERT INTO source_states VALUES (:source, :run, :now, :since, :problem::json)
                            ON CONFLICT (source) DO UPDATE SET (run_id, fetched_at, failing_since, problem) = (:run, :now, :since, :problem::json)
                            """)
                            .bind("source", name)
                            .bind("run", runId)
                            .bind("now", now)
                            .bindByType("since", trouble == null ? null : since, Instant.class)
                            .bind("problem", trouble == null ? null : BuildFormats.PROBLEM.write(trouble))
                            .execute();
                    if (trouble != null || outage.isPresent()) {
                        tell(
                                transaction,
                                registry,
                                source,
                                Objects.requireNonNullElse(datasets, List.of()),
                                new State(runId, now, since, trouble));
                    }
                }));
        dispatcher.wake();
    }

    Optional<State> of(String source) {
        return jdbi.withHandle(handle -> of(handle, source));
    }

    void forget(String source) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM source_states WHERE source = ?", source));
    }

    /** The outbox takes an event once, and this one's id is the same throughout the outage. */
    private static void tell(
            Handle transaction, Registry registry, Source source, List<String> delivered, State state) {
        List<Major> owned = Stream.concat(source.datasets().stream(), delivered.stream())
                .flatMap(dataset -> registry.majorsOf(dataset).stream())
                .toList();
        List<Major> majors =
                source.dataset() == null ? owned.stream().filter(Major::isFed).toList() : registry.majorsFedBy(source);
        Audience audience = new Audience(registry);
        Problem problem = state.problem();
        Instant since = Objects.requireNonNull(state.failingSince());
        String type = "source.recovered";
        String subject = "The source " + source.name() + " can be read again";
        List<String> lines = List.of("Its runs had failed since " + since.truncatedTo(ChronoUnit.SECONDS)
                + ". It goes on from where it was.");
        if (problem != null) {
            boolean unreachable = problem.code().equals(ErrorCode.SOURCE_UNREACHABLE.name());
            type = unreachable ? "source.unreachable" : "source.failed";
            subject = "The source " + source.name() + (unreachable ? " is out of reach" : " failed");
            lines = List.of(
                    problem.detail(),
                    audience.affected(
                            majors.stream().map(major -> major.id().silver()).toList()),
                    "Further runs that fail like this are not told; the first that succeeds is.",
                    "Next, once it is mended: assay source run " + source.name());
        }
        Outbox.add(
                transaction,
                new Event(
                        Event.idOf(type, source.name(), since.toString()),
                        type,
                        state.fetchedAt(),
                        source.dataset(),
                        subject,
                        lines,
                        new Details(null, source.major(), null, state.runId(), null)),
                owned.stream()
                        .map(Major::contractId)
                        .distinct()
                        .map(audience::owner)
                        .toList());
    }

    private static Optional<State> of(Handle handle, String source) {
        return handle.select("SELECT * FROM source_states WHERE source = ?", source)
                .map((row, context) -> {
                    String problem = row.getString("problem");
                    return new State(
                            row.getString("run_id"),
                            row.getTimestamp("fetched_at").toInstant(),
                            problem == null
                                    ? null
                                    : row.getTimestamp("failing_since").toInstant(),
                            problem == null ? null : BuildFormats.PROBLEM.read(problem));
                })
                .findOne();
    }
}
