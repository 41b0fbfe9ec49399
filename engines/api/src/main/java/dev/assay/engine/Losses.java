package dev.assay.engine;

import static dev.assay.stored.Codec.BOOLEAN;
import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.object;

import dev.assay.api.lineage.BatchSet;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import dev.assay.core.ColumnNames;
import dev.assay.formats.values.Convention;
import dev.assay.formats.values.Survey;
import dev.assay.stored.BatchFormats;
import dev.assay.stored.Codec;
import dev.assay.stored.StoredFormat;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * What bronze remembers of the batches that have lost rows to retention, or cells to an erasure.
 *
 * @param thinned those that have lost rows
 * @param thinnings how often rows or cells have gone, by which silver knows whether it has followed
 * @param pins how their numbers and dates were written, which the cells that are left may no longer show
 */
public record Losses(BatchSet thinned, long thinnings, List<Pin> pins) {
    private static final Codec<Pin> PIN = object(in -> new Pin(
            in.get("column", Pin::column, TEXT),
            in.get("numeric", Pin::numeric, BOOLEAN),
            in.get("convention", Pin::convention, TEXT.as(Convention::valueOf, Convention::name)),
            in.get("batches", Pin::batches, BatchFormats.BATCH_SET.codec())));

    private static final StoredFormat<Losses> FORMAT = new StoredFormat<>(
            "losses",
            1,
            object(in -> new Losses(
                    in.get("thinned", Losses::thinned, BatchFormats.BATCH_SET.codec()),
                    in.get("thinnings", Losses::thinnings, LONG),
                    in.get("pins", Losses::pins, PIN.list()))));

    public static final Losses NONE = new Losses(BatchSet.EMPTY, 0, List.of());

    /** The property that has the last batch whose rows retention has removed. */
    public static final String EXPIRED_THROUGH = "assay.expired-through-batch";
    /** The property that lists the batches which were given up with a damaged file. */
    public static final String GIVEN_UP = "assay.lost-batches";

    public static final StoredFormat<List<Long>> LOST_BATCHES = new StoredFormat<>("lost-batches", 1, LONG.list());

    private static final String PROPERTY = "assay.losses";

    /** @param column its match key */
    public record Pin(String column, boolean numeric, Convention convention, BatchSet batches) {
        boolean isOf(Column other) {
            return column.equals(ColumnNames.matchKey(other.name())) && numeric == Literals.isNumeric(other.type());
        }
    }

    public static Losses of(Optional<TableVersion> bronze) {
        return bronze.flatMap(table -> table.property(PROPERTY))
                .map(FORMAT::read)
                .orElse(NONE);
    }

    /** The last batch whose rows retention has removed; 0 for none. */
    public static long expiredThrough(TableVersion bronze) {
        return bronze.property(EXPIRED_THROUGH).map(Long::parseLong).orElse(0L);
    }

    /** To retention, or with a damaged file. */
    public static boolean hasLostRows(TableVersion bronze) {
        return expiredThrough(bronze) > 0
                || !of(Optional.of(bronze)).thinned().equals(BatchSet.EMPTY)
                || !bronze.property(GIVEN_UP).orElse("[]").equals("[]");
    }

    public void noteIn(TableTransaction bronze) {
        bronze.setProperty(PROPERTY, FORMAT.write(this));
    }

    /** @param batchIds none if only cells have gone */
    public Losses thinning(Collection<Long> batchIds) {
        return new Losses(thinned.withAll(batchIds), thinnings + 1, pins);
    }

    public Losses pinning(Dataset dataset, List<Survey.Settlement> settled) {
        List<Pin> all = new ArrayList<>(pins);
        for (Survey.Settlement each : settled) {
            Column column = dataset.columns().get(each.column());
            if (conventionOf(each.batchId(), column).isEmpty()) {
                Pin pin = all.stream()
                        .filter(other -> other.isOf(column) && other.convention == each.convention())
                        .findFirst()
                        .orElse(new Pin(
                                ColumnNames.matchKey(column.name()),
                                Literals.isNumeric(column.type()),
                                each.convention(),
                                BatchSet.EMPTY));
                all.remove(pin);
                all.add(new Pin(pin.column, pin.numeric, pin.convention, pin.batches.with(each.batchId())));
            }
        }
        return new Losses(thinned, thinnings, all);
    }

    Optional<Convention> conventionOf(long batchId, Column column) {
        return pins.stream()
                .filter(pin -> pin.isOf(column) && pin.batches.contains(batchId))
                .map(Pin::convention)
                .findFirst();
    }
}
