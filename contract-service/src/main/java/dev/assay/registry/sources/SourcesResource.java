package dev.assay.registry.sources;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.Page;
import dev.assay.api.registry.Done;
import dev.assay.api.runs.PullRequest;
import dev.assay.api.runs.Range;
import dev.assay.api.runs.Run;
import dev.assay.api.sources.Place;
import dev.assay.api.sources.Source;
import dev.assay.api.sources.SourceStatus;
import dev.assay.api.sources.SourceStatus.State;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import dev.assay.registry.schedules.Schedules;
import dev.assay.registry.store.RegistryStore;
import dev.assay.workflows.api.Pull;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;

@Path("/v1/sources")
public class SourcesResource {
    private final RegistryStore store;
    private final Schedules schedules;
    private final SourceStates states;
    private final SlotWatch slots;
    private final ApiClient services;

    SourcesResource(
            RegistryStore store, Schedules schedules, SourceStates states, SlotWatch slots, ApiClient services) {
        this.slots = slots;
        this.store = store;
        this.schedules = schedules;
        this.states = states;
        this.services = services;
    }

    @GET
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The sources, each with its next run and how its last one went")
    public Page<SourceStatus> list(@BeanParam Paging paging) {
        Page<Source> page = paging.byName(store.read().sources().stream(), Source::name);
        return new Page<>(page.items().stream().map(this::status).toList(), page.next());
    }

    @GET
    @Path("{name}")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "One source")
    public SourceStatus get(String name) {
        return status(store.read().requireSource(name));
    }

    @POST
    @Path("{name}/run")
    @ResponseStatus(202)
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Read what is new in a source now, even if it is paused")
    public Run run(String name) {
        return start(new PullRequest(name, null));
    }

    @POST
    @Path("{name}/backfill")
    @ResponseStatus(202)
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Read a range of a source's past")
    public Run backfill(String name, Range range) {
        return start(new PullRequest(name, required(range, "a body")));
    }

    @POST
    @Path("{name}/recopy")
    @ResponseStatus(202)
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Copy the tables of a source of changes again, under a new replication slot")
    public Run recopy(String name) {
        if (!(store.read().requireSource(name).place() instanceof Place.Changes)) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "%1$s does not read changes. `assay remove source %1$s --purge` and `assay apply` read it anew."
                            .formatted(name));
        }
        services.sources().dropSlot(name, false);
        return run(name);
    }

    @POST
    @Path("{name}/pause")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Stop a source's schedule; a run that is under way goes on")
    public Done pause(String name) {
        schedules.setPaused(scheduleOf(name), true);
        return new Done(
                name + " is paused, also through `assay apply`, until `assay source resume " + name + "`.", null);
    }

    @POST
    @Path("{name}/resume")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Start a source's schedule again")
    public Done resume(String name) {
        schedules.setPaused(scheduleOf(name), false);
        return new Done(name + " is on its schedule again, and goes on from where it was.", null);
    }

    @DELETE
    @Path("{name}")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Remove a source and its schedule; with `purge`, also how far it has read")
    public Done remove(String name, @RestQuery boolean purge) {
        boolean hasSlot = store.read().requireSource(name).place() instanceof Place.Changes;
        String dropped = hasSlot ? services.sources().dropSlot(name, purge).message() : "";
        store.change(edit -> {
            edit.remove(edit.registry().requireSource(name));
            edit.log(Pull.scheduleId(name), purge ? "purged" : "removed", "");
            // Within the change, so that a purge that fails can be repeated.
            return purge ? services.sources().forgetPosition(name) : name;
        });
        states.forget(name);
        schedules.bringUpToDate();
        if (hasSlot) {
            // A run may have made another in between.
            String again = services.sources().dropSlot(name, true).message();
            return new Done(
                    Stream.of(
                                    name
                                            + " is removed. What it loaded stays; applied again, it copies its tables again.",
                                    dropped,
                                    again)
                            .filter(sentence -> !sentence.isEmpty())
                            .distinct()
                            .collect(Collectors.joining(" ")),
                    null);
        }
        return new Done(
                name + " is removed. What it loaded stays; applied again, it "
                        + (purge ? "reads from its start." : "goes on from where it was."),
                null);
    }

    private Run start(PullRequest request) {
        return services.runs().pull(request, states.sourceToPull(request).dataset());
    }

    private String scheduleOf(String name) {
        if (store.read().requireSource(name).schedule() == null) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    name + " has no schedule: it runs only with `assay source run`. Give it one in assay.yaml.");
        }
        return Pull.scheduleId(name);
    }

    private Optional<Run.Status> statusOf(String runId) {
        try {
            return services.runs().find(runId).map(Run::status);
        } catch (AssayException e) {
            if (!e.code().isOutage()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private SourceStatus status(Source source) {
        Optional<Schedules.Standing> standing =
                source.schedule() == null ? Optional.empty() : schedules.standing(Pull.scheduleId(source.name()));
        Optional<SourceStates.State> last = states.of(source.name());
        return new SourceStatus(
                source,
                standing.map(found -> found.paused() ? State.PAUSED : State.SCHEDULED)
                        .orElse(source.schedule() == null ? State.BY_HAND : State.NOT_SCHEDULED),
                standing.map(Schedules.Standing::next).orElse(null),
                last.map(SourceStates.State::runId).orElse(null),
                last.map(SourceStates.State::fetchedAt).orElse(null),
                last.map(SourceStates.State::runId).flatMap(this::statusOf).orElse(null),
                last.map(SourceStates.State::failingSince).orElse(null),
                last.map(SourceStates.State::problem).orElse(null),
                slots.look(source).orElse(null));
    }
}
