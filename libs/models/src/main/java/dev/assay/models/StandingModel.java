package dev.assay.models;

import dev.assay.api.checks.Check;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.Identifiers;
import dev.assay.api.privacy.PersonalColumn;
import dev.assay.api.privacy.PersonalColumn.Use;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.Eraser;
import dev.assay.sealing.Mentions;
import dev.assay.stored.BuildFormats;
import dev.assay.tables.ExpireSnapshots;
import dev.assay.tables.Lake;
import dev.assay.tables.Layouts;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableLocks;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Type;

/**
 * Erases a person from a model that cannot be built now, since it is held, blocked or removed. Readers keep what they
 * have but for the person, and no numbers are published that a gate or a rollback has refused.
 */
public record StandingModel(Lake lake, Engine engine, Identifiers known, Cancellation cancellation) {
    private static final String COLUMNS_EMPTIED = "columnsEmptied";

    /** @param warnings for its readers and its owner */
    public record Left(Tidied tidied, List<Check> warnings) {}

    private record Published(ExpireSnapshots past, TableVersion was, List<String> emptied) {}

    public Left erase(TableName table) {
        Optional<Published> done = new TableLocks(lake).withLock(table, cancellation, () -> {
            try (TableTransaction transaction = lake.begin(table)) {
                return transaction
                        .base()
                        .filter(base -> base.snapshotId().isPresent())
                        .map(base -> {
                            Eraser.Striking striking = striking(base);
                            engine.eraser(cancellation).stageWithout(base.files(), striking, transaction);
                            ExpireSnapshots past = ExpireSnapshots.everything(transaction);
                            // With the same stamps, so that a hold lasts and the next build sees that it is behind.
                            Map<Stamp, String> stamps = base.stamps();
                            stamps.keySet().removeAll(List.of(Stamp.BUILD, Stamp.RULES_KEPT));
                            transaction.publish(stamps);
                            return new Published(past, base, striking.emptied());
                        });
            }
        });
        return done.map(each -> new Left(each.past.finish().plus(doubt(each.was)), warnings(each.emptied)))
                .orElse(new Left(Tidied.of(table, 0, 0), List.of()));
    }

    /** With an id, each row says whose it is. Without one, a column in which they cannot be recognised is emptied. */
    private Eraser.Striking striking(TableVersion version) {
        List<PersonalColumn> carried = carried(version)
                .orElseGet(() -> Layouts.cells(version.schema()).stream()
                        .filter(name -> known.columns().contains(name) && !name.equalsIgnoreCase("id"))
                        .map(name -> new PersonalColumn(name, Use.ID, known.kind()))
                        .toList());
        List<String> ids = ofTheirKind(carried, Use.ID);
        List<String> emptied = carried.stream()
                .filter(column -> ids.isEmpty())
                .filter(column -> column.use() == Use.DERIVED
                        || (column.use() == Use.COPY && (known.partial() || !isText(version, column))))
                .map(PersonalColumn::name)
                .toList();
        return new Eraser.Striking(
                new Mentions(known.values()), known.ids(), ids, ofTheirKind(carried, Use.REFERENCE), emptied);
    }

    private List<String> ofTheirKind(List<PersonalColumn> carried, Use use) {
        return carried.stream()
                .filter(column -> column.use() == use && known.kind().equalsIgnoreCase(column.kind()))
                .map(PersonalColumn::name)
                .toList();
    }

    private Tidied doubt(TableVersion version) {
        return carried(version).isEmpty() && BuiltFrom.hasLostAnInput(lake, version)
                ? Tidied.stillHolding(
                        version.name(),
                        1,
                        "perhaps its version, which does not say which of its columns are personal; apply its project, which builds it again")
                : Tidied.of(version.name(), 0, 0);
    }

    private static List<Check> warnings(List<String> emptied) {
        return emptied.isEmpty()
                ? List.of()
                : List.of(new Check(
                        COLUMNS_EMPTIED,
                        Check.Severity.WARNING,
                        Check.Status.FAILED,
                        null,
                        "a column with the person's id",
                        "an erasure could not tell whose rows are whose, so until the next build every row has NULL in "
                                + String.join(", ", emptied),
                        null));
    }

    private static Optional<List<PersonalColumn>> carried(TableVersion version) {
        return version.ofSnapshot(Stamp.PERSONAL_COLUMNS).map(BuildFormats.PERSONAL_COLUMNS::read);
    }

    private static boolean isText(TableVersion version, PersonalColumn column) {
        return Optional.ofNullable(version.schema().asStruct().field(column.name()))
                .filter(field -> field.type().typeId() == Type.TypeID.STRING)
                .isPresent();
    }
}
