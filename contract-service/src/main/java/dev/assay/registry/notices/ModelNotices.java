package dev.assay.registry.notices;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.checks.Check;
import dev.assay.api.serving.ServedCopy;
import dev.assay.core.TableName;
import dev.assay.notifications.Details;
import dev.assay.notifications.Event;
import dev.assay.notifications.Recipient;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Registry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells a model's owner that a gate has stopped it, that it was published although one failed, or that its copy is stuck. */
public record ModelNotices(Edit edit, String runId) {

    /** Returns the names of those who can be reached. */
    public List<String> report(ModelOutcome outcome) {
        return Stream.concat(
                        reportChecks(outcome).stream(),
                        outcome.copies().stream()
                                .filter(copy -> copy.state() == ServedCopy.State.STUCK)
                                .flatMap(copy -> reportStuck(outcome.table(), copy).stream()))
                .distinct()
                .toList();
    }

    /** Once for as long as the copy stays at one version. */
    private List<String> reportStuck(TableName table, ServedCopy copy) {
        return send(
                "copy.stuck",
                table,
                copy.name() + " in PostgreSQL is stuck",
                List.of(
                        copy.trouble(),
                        "Its readers see the rows that it had. It catches up by itself once the cause is gone.",
                        "See its state: assay describe " + table),
                copy.name() + " at " + copy.version());
    }

    private List<String> reportChecks(ModelOutcome outcome) {
        TableName table = outcome.table();
        List<Check> unmet = outcome.checks().stream()
                .filter(check -> check.status() != Check.Status.PASSED && check.severity() != Check.Severity.INFO)
                .toList();
        if (unmet.isEmpty()) {
            return List.of();
        }
        List<String> lines = new ArrayList<>(unmet.stream()
                .map(check -> check.summary()
                        + (check.acceptedBecause() != null
                                ? "; accepted: " + check.acceptedBecause()
                                : check.blocks() ? "" : "; a warning"))
                .toList());
        String names = unmet.stream().map(Check::name).collect(Collectors.joining(" "));
        if (outcome.status() == ModelOutcome.Status.BLOCKED) {
            lines.add("Readers see it as it was. " + new Audience(edit.registry()).affected(List.of(table)));
            lines.add("See the run: assay runs " + runId);
            // Each later batch is stopped in the same way, and that is no news.
            return send("model.blocked", table, table + " is blocked", lines, names + " after " + outcome.version());
        }
        boolean accepted = unmet.stream().anyMatch(check -> check.status() == Check.Status.ACCEPTED);
        return send(
                "checks.waived",
                table,
                table + " is published although checks failed",
                lines,
                names + " in "
                        + (accepted
                                ? runId
                                : "week "
                                        + edit.now().getEpochSecond()
                                                / Duration.ofDays(7).toSeconds()));
    }

    private List<String> send(String type, TableName table, String subject, List<String> lines, String occasion) {
        List<Recipient> owners = owners(table);
        edit.send(
                new Event(
                        Event.idOf(type, table.toString(), occasion),
                        type,
                        edit.now(),
                        null,
                        subject,
                        lines,
                        new Details(null, null, null, runId, null)),
                owners);
        return owners.stream()
                .filter(owner -> !owner.targets().isEmpty())
                .map(Recipient::name)
                .toList();
    }

    /** If its contract gives no channel, the owners of the data that it is built from. */
    private List<Recipient> owners(TableName table) {
        Registry registry = edit.registry();
        Audience audience = new Audience(registry);
        List<Recipient> own =
                registry
                        .model(table)
                        .flatMap(registry::contractOf)
                        .map(contract -> audience.owner(contract.id()))
                        .stream()
                        .toList();
        if (own.stream().anyMatch(owner -> !owner.targets().isEmpty())) {
            return own;
        }
        Graph graph = edit.graph();
        return Stream.concat(
                        own.stream(),
                        registry.majors().stream()
                                .filter(major -> graph
                                        .downstreamOf(List.of(major.id().silver()))
                                        .stream()
                                        .anyMatch(model -> model.table().equals(table)))
                                .map(major -> audience.owner(major.contractId())))
                .distinct()
                .toList();
    }
}
