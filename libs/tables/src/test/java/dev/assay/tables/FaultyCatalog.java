package dev.assay.tables;

import dev.assay.api.query.Release;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;

/** A catalog that lets a test step into the next commit to one table, or into the next release. */
public final class FaultyCatalog implements Catalog {
    private static final String RELEASE = "a release";

    private final Catalog real = new MemoryCatalog();
    private String target;
    private Consumer<Runnable> fault;
    private int faultsFired;

    /** The fault is given the real commit, to run or not. Iceberg's CommitFailedException stands for a lost race. */
    public void atNextCommit(String table, Consumer<Runnable> fault) {
        this.target = table;
        this.fault = fault;
    }

    public void atNextRelease(Consumer<Runnable> fault) {
        atNextCommit(RELEASE, fault);
    }

    public int faultsFired() {
        return faultsFired;
    }

    @Override
    public boolean move(Move move) {
        return faulty(move.table().toString(), () -> real.move(move), false);
    }

    @Override
    public Optional<Release> release(String runId, Instant notBefore, Function<Instant, List<Move>> moves) {
        return faulty(RELEASE, () -> real.release(runId, notBefore, moves), Optional.empty());
    }

    private <T> T faulty(String name, Supplier<T> commit, T lost) {
        if (!name.equals(target)) {
            return commit.get();
        }
        target = null;
        faultsFired++;
        AtomicReference<T> result = new AtomicReference<>(lost);
        try {
            fault.accept(() -> result.set(commit.get()));
            return result.get();
        } catch (CommitFailedException e) {
            return lost;
        }
    }

    @Override
    public Map<TableName, String> pointers(Collection<TableName> tables) {
        return real.pointers(tables);
    }

    @Override
    public List<TableName> tables(Layer layer) {
        return real.tables(layer);
    }

    @Override
    public void drop(TableName table) {
        real.drop(table);
    }

    @Override
    public List<Release> releases(long below, int limit) {
        return real.releases(below, limit);
    }

    @Override
    public Set<TableName> releasedWith(Collection<TableName> tables, Instant after) {
        return real.releasedWith(tables, after);
    }

    @Override
    public boolean rename(List<RenameLog.Entry> renames) {
        return real.rename(renames);
    }

    @Override
    public RenameLog renames() {
        return real.renames();
    }

    @Override
    public Catalog environment(String name) {
        return real.environment(name);
    }

    /** The table as another program would commit to it. */
    public Table iceberg(TableName table, FileIO io) {
        CatalogStore store = new CatalogStore(real, io);
        return new BaseTable(
                new BaseMetastoreTableOperations() {
                    @Override
                    protected void doRefresh() {
                        refreshFromMetadataLocation(
                                real.pointers(List.of(table)).get(table));
                    }

                    @Override
                    protected void doCommit(TableMetadata base, TableMetadata next) {
                        store.commit(table, base, next, () -> {});
                    }

                    @Override
                    protected String tableName() {
                        return table.toString();
                    }

                    @Override
                    public FileIO io() {
                        return io;
                    }
                },
                table.toString());
    }
}
