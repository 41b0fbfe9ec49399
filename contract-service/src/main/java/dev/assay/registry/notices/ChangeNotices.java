package dev.assay.registry.notices;

import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.Rename;
import dev.assay.contracts.diff.Change;
import dev.assay.contracts.model.Contract;
import dev.assay.core.TableName;
import dev.assay.notifications.Details;
import dev.assay.notifications.Event;
import dev.assay.notifications.Recipient;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.StoredContract;
import dev.assay.registry.state.StoredModel;
import dev.assay.workflows.api.RegistryActivities.Notice;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words and sends what owners and consumers hear of changes to contracts. Each says what to do next. */
public record ChangeNotices(Edit edit) {
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    public static String date(Instant instant) {
        return DATE.format(instant);
    }

    /** A version that is in force at once, and lets in what its readers have not seen. */
    public void changed(Contract contract, TableName table, List<Change> changes) {
        Event event = new Event(
                Event.idOf("changed", table.toString(), contract.version().toString(), Long.toString(edit.revision())),
                "contract.changed",
                edit.now(),
                table.stem(),
                table + " is now under " + contract.id() + " " + contract.version(),
                lines(changes, "Check that what you build on it handles this."),
                new Details(contract.version().toString(), contract.version().major(), null, null, null));
        edit.send(event, new Audience(edit.registry()).ofChange(contract.id(), table));
    }

    /** @param tables under their new names */
    public void renamed(Rename rename, List<TableName> tables) {
        Event event = new Event(
                Event.idOf("renamed", rename.oldName(), Long.toString(rename.revision())),
                "table.renamed",
                edit.now(),
                rename.ofDataset() ? rename.newName() : null,
                rename.oldName() + " is renamed to " + rename.newName(),
                List.of(
                        "It keeps its rows and versions, and the old name no longer works.",
                        "Use the new one in queries and dashboards, and under `reads` in assay.yaml."),
                new Details(null, null, null, null, null));
        edit.send(event, new Audience(edit.registry()).readers(tables));
    }

    /** To be sent while the tables' readers are still their readers. */
    public void withdrawn(StoredContract gone, List<TableName> tables, String consequence, String reason) {
        String version = gone.version().toString();
        Event event = new Event(
                Event.idOf("withdrawn", gone.id(), version, Long.toString(edit.revision())),
                "contract.withdrawn",
                edit.now(),
                tables.get(0).stem(),
                gone.id() + " " + version + " is withdrawn",
                reason.isEmpty() ? List.of(consequence) : List.of(consequence, "The reason: " + reason),
                new Details(version, gone.version().major(), null, null, null));
        edit.send(event, new Audience(edit.registry()).ofAnnouncement(gone.id(), tables));
    }

    public void review(Major major, Contract next, List<Change> changes, List<Consumer> consumers) {
        send(
                "contract.review",
                major,
                edit.revision(),
                next.id() + " " + next.version() + " waits for your acknowledgement",
                lines(changes, "When you are ready for it: " + ackCommand(major)),
                Audience.of(consumers));
    }

    public void deprecated(Major major, Notice notice, Contract successor, List<Change> changes) {
        String dataset = major.id().dataset();
        String moveTo = successor.dataset(dataset).isPresent()
                ? "Move to silver." + dataset + "_v" + successor.version().major() + "; both are fed until then."
                : successor.id() + " " + successor.version() + " no longer has " + dataset + ".";
        List<String> lines = new ArrayList<>(List.of("What changed in " + successor.version() + ":"));
        lines.addAll(lines(changes, moveTo));
        lines.add("Then acknowledge: " + ackCommand(major));
        send("contract.deprecated", major, notice.givenAt(), retires(major, notice), lines, everyone(major));
    }

    public void reminder(Major major, Notice notice, Instant due, List<Consumer> unacknowledged) {
        List<Recipient> recipients = new ArrayList<>(Audience.of(unacknowledged));
        recipients.addAll(
                new Audience(edit.registry()).modelOwners(List.of(major.id().silver())));
        send(
                "deprecation.reminder",
                major,
                due,
                "Reminder: " + retires(major, notice),
                List.of("When you have moved, acknowledge: " + ackCommand(major)),
                recipients);
    }

    public void overdue(Major major, Notice notice, String stillInUse) {
        send(
                "deprecation.overdue",
                major,
                notice.endsAt(),
                major.id().silver() + " was to retire on " + date(notice.endsAt()) + ", but is still in use",
                List.of(
                        stillInUse,
                        "It stays live and fed, and retires by itself once they have moved.",
                        "To give them longer: assay contract extend " + major.id(),
                        "To end it now: assay contract retire " + major.id() + " --force"),
                List.of(new Audience(edit.registry()).owner(major.contractId())));
    }

    public void extended(Major major, Notice notice) {
        send(
                "deprecation.extended",
                major,
                edit.revision(),
                "New date: " + retires(major, notice),
                List.of("When you have moved, acknowledge: " + ackCommand(major)),
                everyone(major));
    }

    public void reinstated(Major major) {
        send(
                "deprecation.cancelled",
                major,
                edit.revision(),
                major.id().silver() + " is no longer deprecated",
                List.of("It stays live, and has no date of retirement."),
                everyone(major));
    }

    /** To be sent while the major's readers are still its readers. */
    public void retired(Major major, boolean forced) {
        send(
                "contract.retired",
                major,
                edit.revision(),
                major.id().silver() + " is retired" + (forced ? ", although it was still in use" : ""),
                List.of("It is no longer fed and cannot be queried. silver."
                        + major.id().dataset() + " now means the oldest major that is live."),
                everyone(major));
    }

    /** Empty if nobody is listed. */
    public static String inUse(List<Consumer> unacknowledged, List<StoredModel> models) {
        return Stream.of(
                        unacknowledged.isEmpty()
                                ? ""
                                : "Not acknowledged by: "
                                        + unacknowledged.stream()
                                                .map(Consumer::name)
                                                .collect(Collectors.joining(", ")) + ".",
                        models.isEmpty()
                                ? ""
                                : "Read by the models: "
                                        + models.stream()
                                                .map(model -> model.table().toString())
                                                .collect(Collectors.joining(", "))
                                        + ".")
                .filter(sentence -> !sentence.isEmpty())
                .collect(Collectors.joining(" "));
    }

    /** @param occasion with the type and the major it makes the event's id, so the same news goes out once */
    private void send(
            String type, Major major, Object occasion, String subject, List<String> lines, List<Recipient> recipients) {
        Notice notice = major.notice();
        edit.send(
                new Event(
                        Event.idOf(type, major.id().toString(), occasion.toString()),
                        type,
                        edit.now(),
                        major.id().dataset(),
                        subject,
                        lines,
                        new Details(
                                major.version().toString(),
                                major.id().major(),
                                null,
                                null,
                                notice == null ? null : notice.endsAt())),
                recipients);
    }

    private List<Recipient> everyone(Major major) {
        return new Audience(edit.registry())
                .ofAnnouncement(major.contractId(), List.of(major.id().silver()));
    }

    private static String retires(Major major, Notice notice) {
        return major.id().silver() + " is deprecated, and retires on " + date(notice.endsAt());
    }

    private static String ackCommand(Major major) {
        return "assay contract ack " + major.id() + " --consumer NAME";
    }

    private static List<String> lines(List<Change> changes, String last) {
        return Stream.concat(
                        changes.stream().map(change -> change.place() + ": " + change.description()), Stream.of(last))
                .toList();
    }
}
