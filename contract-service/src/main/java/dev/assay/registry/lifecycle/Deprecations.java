package dev.assay.registry.lifecycle;

import dev.assay.api.batches.Reliance;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.MajorRequest;
import dev.assay.api.registry.TableEntry.State;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.contracts.model.Span;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Suggestions;
import dev.assay.registry.notices.ChangeNotices;
import dev.assay.registry.state.Acknowledgement;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredContract;
import dev.assay.registry.state.StoredModel;
import dev.assay.workflows.api.RegistryActivities.Notice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What can be done to one major: by its consumers, by its owner, and by the passing of time. */
public record Deprecations(Edit edit) {

    public Effect acknowledge(DatasetMajor id, String consumer) {
        Major major = edit.registry().requireMajor(id);
        if (edit.registry().consumer(consumer).isEmpty()) {
            List<String> known =
                    edit.registry().consumers().stream().map(Consumer::name).toList();
            throw new AssayException(
                    ErrorCode.NOT_FOUND,
                    "There is no consumer " + consumer + "." + Suggestions.didYouMean(consumer, known)
                            + " Consumers are declared in assay.yaml; a model acknowledges by no longer reading the table.");
        }
        List<String> topics = new ArrayList<>();
        if (major.state() == State.DEPRECATED) {
            topics.add(Acknowledgement.DEPRECATION);
        }
        edit.registry()
                .inReview(major)
                .ifPresent(stored -> topics.add(stored.version().toString()));
        if (topics.isEmpty()) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    id + " has nothing to acknowledge: it is not deprecated, and no version is in review.");
        }
        for (String topic : topics) {
            edit.put(new Acknowledgement(id, consumer, topic));
            edit.log(id, "acknowledged", topic + ", by " + consumer);
        }
        List<String> activated = new Versions(edit).concludeReviews();
        return Effect.refreshing(
                consumer + " has acknowledged " + id + ": " + String.join(" and ", topics) + "."
                        + (activated.isEmpty() ? "" : " The version in review is now in force."),
                activated,
                List.of());
    }

    public Effect extend(DatasetMajor id, MajorRequest.Extend request) {
        Major major = edit.registry().requireMajor(id);
        Notice notice = noticeOf(major);
        Span period = request.by() == null
                ? edit.registry().contractOf(major).contract().noticePeriod()
                : Span.parse(request.by());
        Instant from = notice.endsAt().isAfter(edit.now()) ? notice.endsAt() : edit.now();
        Instant until = request.until() == null ? period.after(from) : request.until();
        if (!until.isAfter(from)) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "An extension must end after " + ChangeNotices.date(from) + ". To end " + id
                            + " sooner, retire it.");
        }
        Notice longer = new Notice(notice.givenAt(), until);
        edit.put(major.deprecated(longer));
        edit.log(id, "extended", "until " + ChangeNotices.date(until));
        new ChangeNotices(edit).extended(major.deprecated(longer), longer);
        return Effect.of(id + " now retires on " + ChangeNotices.date(until) + ".");
    }

    public Effect reinstate(DatasetMajor id) {
        Major major = edit.registry().requireMajor(id);
        Notice cancelled = noticeOf(major);
        Major live = major.withoutNotice(State.LIVE);
        edit.put(live);
        edit.removeAcknowledgements(
                given -> given.major().equals(id) && given.topic().equals(Acknowledgement.DEPRECATION));
        edit.log(id, "reinstated", "it was to retire on " + ChangeNotices.date(cancelled.endsAt()));
        new ChangeNotices(edit).reinstated(live);
        return Effect.of(id + " is no longer deprecated.");
    }

    public Effect retire(DatasetMajor id, MajorRequest.Retire request, Reliance reliance) {
        Registry registry = edit.registry();
        Major major = registry.requireMajor(id);
        if (!major.isFed()) {
            return Effect.of(id + " is already retired.");
        }
        List<StoredContract> binding = registry.versionsOf(major.contractId()).stream()
                .filter(StoredContract::isFinal)
                .toList();
        if (!binding.isEmpty()
                && binding.stream().allMatch(other -> other.version().major() < id.major())) {
            return orphaning(new Removals(edit).draftMajor(major), id, reliance);
        }
        boolean superseded = binding.stream().anyMatch(other -> other.version().major() > id.major());
        if (!superseded) {
            throw new AssayException(
                    ErrorCode.IN_USE,
                    id
                            + " is its contract's newest major. Publish its successor first, or use `assay remove dataset`.");
        }
        String inUse = inUse(major, reliance);
        if (!inUse.isEmpty() && !request.force()) {
            throw new AssayException(
                    ErrorCode.IN_USE, id + " is still in use. " + inUse + " --force retires it regardless, on record.");
        }
        List<StoredModel> readers = edit.graph().readersOf(id.silver());
        retire(major, inUse, Objects.requireNonNullElse(request.reason(), ""));
        Effect retired = Effect.refreshing(
                id + " is retired" + (inUse.isEmpty() ? "." : ", by force. " + inUse),
                List.of(),
                readers.stream().map(StoredModel::table).toList());
        return orphaning(retired, id, reliance);
    }

    /** Rows that are left with no parent go to quarantine now, and not with whatever rebuild comes next. */
    private static Effect orphaning(Effect effect, DatasetMajor gone, Reliance reliance) {
        if (reliance.children().isEmpty()) {
            return effect;
        }
        Acceptance accept = new Acceptance(List.of(Acceptance.ROWS_WOULD_LEAVE), gone + " was retired");
        return new Effect(
                effect.message(),
                new RefreshRequest(List.of(gone.dataset()), effect.refresh().models(), accept, false, null),
                effect.purge());
    }

    public void remind(DatasetMajor id, Instant due) {
        edit.registry()
                .major(id)
                .filter(major -> major.notice() != null)
                .ifPresent(major -> new ChangeNotices(edit)
                        .reminder(
                                major,
                                noticeOf(major),
                                due,
                                edit.graph().unacknowledged(major, Acknowledgement.DEPRECATION)));
    }

    /** False if the major is still deprecated afterwards. */
    public boolean retireIfUnused(DatasetMajor id, Instant now, Reliance reliance) {
        Major major = edit.registry().major(id).orElse(null);
        if (major == null || major.notice() == null) {
            return true;
        }
        if (now.isBefore(major.notice().endsAt())) {
            return false;
        }
        String inUse = inUse(major, reliance);
        if (inUse.isEmpty()) {
            retire(major, "", "its notice period ended");
        } else {
            new ChangeNotices(edit).overdue(major, major.notice(), inUse);
        }
        return inUse.isEmpty();
    }

    private void retire(Major major, String inUse, String reason) {
        new ChangeNotices(edit).retired(major, !inUse.isEmpty());
        edit.put(major.withoutNotice(State.RETIRED));
        edit.log(major.id(), inUse.isEmpty() ? "retired" : "retired_by_force", (inUse + " " + reason).strip());
        int number = major.id().major();
        if (edit.registry().majorsOfContract(major.contractId()).stream()
                .noneMatch(other -> other.id().major() == number && other.isFed())) {
            for (StoredContract stored : edit.registry().versionsOf(major.contractId())) {
                if (stored.version().major() == number) {
                    edit.put(stored.as(
                            ContractVersion.State.ARCHIVED, stored.stored().revision()));
                }
            }
        }
    }

    private String inUse(Major major, Reliance reliance) {
        String readers = ChangeNotices.inUse(
                edit.graph().unacknowledged(major, Acknowledgement.DEPRECATION),
                edit.graph().readersOf(major.id().silver()));
        return (readers + " " + reliance.ofChildren()).strip();
    }

    private static Notice noticeOf(Major major) {
        if (major.notice() == null) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    major.id() + " is " + major.state().label()
                            + ", not deprecated. `assay contract list` shows each major's state.");
        }
        return major.notice();
    }
}
