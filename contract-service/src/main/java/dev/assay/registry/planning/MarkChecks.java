package dev.assay.registry.planning;

import dev.assay.api.registry.Plan;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.ForeignKey;
import dev.assay.core.Finding;
import dev.assay.formats.values.SourceColumns;
import dev.assay.registry.state.Registry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the marks of personal data that a project's contracts drop, and those that their foreign keys lack. */
record MarkChecks(Registry before, Registry after) {

    /** Each as in {@code subject from orders.customer}. */
    List<String> dropped(ContractSteps.Step step) {
        List<String> dropped = new ArrayList<>();
        if (step.model().isPresent() || step.action() == Plan.Action.UNCHANGED || step.action() == Plan.Action.REFUSE) {
            return dropped;
        }
        for (Dataset now : step.contract().datasets()) {
            before.majorsOf(now.name()).stream()
                    .filter(major ->
                            major.id().major() <= step.contract().version().major())
                    .reduce((older, newer) -> newer)
                    .map(before::datasetOf)
                    .ifPresent(old ->
                            old.columns().forEach(column -> dropped(column, now.columns(), old.name(), dropped)));
        }
        return dropped;
    }

    /** A stored project that lacks one is only warned, since its keys are erased as if they had it. */
    List<Finding> lacking(ContractSteps.Step step) {
        List<Finding> findings = new ArrayList<>();
        for (Dataset child : step.contract().datasets()) {
            List<String> old = lacking(child, before);
            lacking(child, after)
                    .forEach(lack -> findings.add(new Finding(
                            step.action() == Plan.Action.UNCHANGED && old.contains(lack)
                                    ? Finding.Severity.WARNING
                                    : Finding.Severity.ERROR,
                            step.file().path(),
                            0,
                            lack)));
        }
        return findings;
    }

    private static void dropped(Column old, List<Column> columns, String within, List<String> dropped) {
        String path = within + "." + old.name();
        Optional<Column> now = columns.stream()
                .filter(column -> !SourceColumns.of(column, List.of(old.name())).isEmpty())
                .findFirst();
        String kind = old.privacy().subject();
        if (kind != null
                && now.filter(column -> kind.equalsIgnoreCase(column.privacy().subject()))
                        .isEmpty()) {
            dropped.add("subject from " + path);
        }
        // A column that is no longer declared is still sealed.
        now.ifPresent(column -> {
            if (old.privacy().pii() && !column.privacy().pii()) {
                dropped.add("pii from " + path);
            } else if (!column.privacy().pii()) {
                old.parts().forEach(part -> dropped(part, column.parts(), path, dropped));
            }
        });
    }

    private static List<String> lacking(Dataset child, Registry registry) {
        boolean hasOwner =
                child.columns().stream().anyMatch(column -> column.privacy().subject() != null);
        List<String> lacks = new ArrayList<>();
        for (ForeignKey key : child.enforcedKeys()) {
            registry.majorsOf(key.parent()).stream()
                    .map(registry::datasetOf)
                    .forEach(parent -> key.targetsIn(parent).ifPresent(targets -> {
                        for (int i = 0;
                                i < Math.min(targets.size(), key.columns().size());
                                i++) {
                            Column own = child.column(key.columns().get(i)).orElseThrow();
                            Column target = parent.column(targets.get(i)).orElseThrow();
                            String kind = target.privacy().subject();
                            boolean needsSubject = kind != null && !hasOwner;
                            if (needsSubject || (target.isPersonal() && !own.isPersonal())) {
                                lacks.add("%s.%s refers to %s.%s, which is personal data. Mark it too: %s"
                                        .formatted(
                                                child.name(),
                                                own.name(),
                                                parent.name(),
                                                target.name(),
                                                advice(kind, needsSubject)));
                            }
                        }
                    }));
        }
        return lacks.stream().distinct().toList();
    }

    private static String advice(@Nullable String kind, boolean needsSubject) {
        if (kind == null) {
            return "`pii: true`.";
        }
        return "`subject: " + kind + "`"
                + (needsSubject
                        ? ", and set `onErase: redact` if its rows are to stay when that person is erased."
                        : " if the row is that person's too, or `pii: true` if it only refers to them.");
    }
}
