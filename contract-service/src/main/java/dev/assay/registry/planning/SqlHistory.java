package dev.assay.registry.planning;

import dev.assay.contracts.document.Printable;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.registry.notices.ChangeNotices;
import dev.assay.registry.state.AppliedSql;
import dev.assay.registry.state.Edit;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Remembers the SQL that each model has had, to notice an apply from a stale checkout. */
record SqlHistory(Edit edit, String author) {
    private static final int VERSIONS_KEPT = 20;

    /** Gives a warning if this SQL undoes a change. */
    Optional<Finding> add(ProjectFiles.ModelFile file, List<AppliedSql> earlier) {
        TableName model = file.table();
        List<SqlText> texts =
                earlier.stream().map(applied -> SqlText.of(applied.sql())).toList();
        SqlText next = SqlText.of(file.file().content());
        int same = texts.lastIndexOf(next);
        int last = texts.size() - 1;
        if (same >= 0 && same == last) {
            return Optional.empty();
        }
        earlier.stream().limit(Math.max(0, earlier.size() + 1 - VERSIONS_KEPT)).forEach(edit::remove);
        edit.put(new AppliedSql(model, edit.revision(), file.file().content(), author, edit.now()));

        if (same >= 0) {
            return Optional.of(
                    warning(file, "This is an earlier SQL of " + model, earlier.subList(same + 1, last + 1)));
        }
        // Whoever edits their own last change knows of it.
        if (last > 0
                && !author.equals(earlier.get(last).author())
                && next.takesBack(texts.get(last - 1), texts.get(last))) {
            return Optional.of(
                    warning(file, "This looks like an edit of an earlier SQL of " + model, List.of(earlier.get(last))));
        }
        return Optional.empty();
    }

    private static Finding warning(ProjectFiles.ModelFile file, String what, List<AppliedSql> undone) {
        return new Finding(
                Finding.Severity.WARNING,
                file.file().path(),
                0,
                what + ", and undoes what was applied "
                        + undone.stream().map(SqlHistory::byWhom).collect(Collectors.joining(" and "))
                        + ". If that is not meant, bring your checkout up to date and apply that.");
    }

    private static String byWhom(AppliedSql applied) {
        String who = applied.author();
        Instant when = applied.appliedAt();
        return who == null || when == null
                ? "before the upgrade"
                : "by " + Printable.of(who) + " at " + ChangeNotices.date(when);
    }
}
