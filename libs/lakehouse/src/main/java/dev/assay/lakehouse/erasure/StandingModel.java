package dev.assay.lakehouse.erasure;

import dev.assay.api.privacy.Identifiers;
import dev.assay.api.upkeep.Tidied;
import dev.assay.core.Cancellation;
import dev.assay.core.ColumnNames;
import dev.assay.core.TableName;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.engine.Eraser;
import dev.assay.lakehouse.sealing.Mentions;
import dev.assay.lakehouse.tables.Forgetting;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.lakehouse.tables.Layouts;
import dev.assay.lakehouse.tables.TableDraft;
import dev.assay.lakehouse.tables.TableTurns;
import java.util.List;
import java.util.Optional;

/**
 * Erases a person from a model that cannot be built now, since it is held, blocked or removed. Readers keep its rows but
 * for those that name the person, and no numbers are published that a gate or a rollback has refused.
 */
public record StandingModel(Lake lake, Engine engine, Identifiers known, Cancellation cancellation) {

    public Tidied erase(TableName table) {
        Optional<Forgetting> past = new TableTurns(lake).take(table, cancellation, () -> {
            try (TableDraft draft = lake.draft(table)) {
                return draft.base()
                        .filter(base -> base.snapshotId().isPresent())
                        .map(base -> {
                            engine.eraser(cancellation).stageWithout(base.files(), certain(), draft);
                            Forgetting all = Forgetting.everything(draft);
                            // With the same stamps, so that a hold lasts and the next build sees that it is behind.
                            draft.publish(base.stamps());
                            return all;
                        });
            }
        });
        return past.map(Forgetting::finish)
                .map(done -> done.plus(doubtful(table)))
                .orElse(Tidied.of(table, 0, 0));
    }

    private Eraser.Sought certain() {
        return new Eraser.Sought(
                new Mentions(known.values()), known.ids(), isNumber() ? this::holdsIds : column -> true);
    }

    /** The SQL may have renamed the id, and the same number may be a count. Only a person can tell. */
    private Tidied doubtful(TableName table) {
        boolean inDoubt =
                isNumber() && Layouts.cells(lake.get(table).schema()).stream().noneMatch(this::holdsIds);
        return inDoubt
                ? new PersonSearch(lake, engine, known, cancellation)
                        .in(
                                table,
                                new Eraser.Sought(new Mentions(List.of()), known.ids(), column -> true),
                                " equal the id, and the model cannot be built now")
                : Tidied.of(table, 0, 0);
    }

    private boolean isNumber() {
        return known.ids().stream().anyMatch(id -> id.matches("[0-9]{1,19}"));
    }

    /** A bare {@code id} may be anything's. */
    private boolean holdsIds(String column) {
        String name = ColumnNames.matchKey(column);
        return !name.equals("id")
                && (known.columns().stream().map(ColumnNames::matchKey).anyMatch(name::equals)
                        || List.of(known.kind(), known.kind() + "_id").stream()
                                .map(ColumnNames::matchKey)
                                .anyMatch(name::equals));
    }
}
