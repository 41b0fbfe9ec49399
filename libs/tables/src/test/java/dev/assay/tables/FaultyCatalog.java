package dev.assay.tables;

import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;

/** A catalog that lets a test step into the next commit to one table. */
public final class FaultyCatalog implements Lake.Catalog {
    private final MemoryCatalog real;
    private String table;
    private Consumer<Runnable> fault;
    private int faultsFired;

    public FaultyCatalog(FileIO io) {
        this.real = new MemoryCatalog(io);
    }

    /** The fault is given the real commit, to run or not. */
    public void atNextCommit(String table, Consumer<Runnable> fault) {
        this.table = table;
        this.fault = fault;
    }

    public int faultsFired() {
        return faultsFired;
    }

    @Override
    public TableOperations operations(TableName name) {
        TableOperations operations = real.operations(name);
        return (TableOperations) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {TableOperations.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("commit") && name.toString().equals(table)) {
                        table = null;
                        faultsFired++;
                        fault.accept(
                                () -> operations.commit((TableMetadata) arguments[0], (TableMetadata) arguments[1]));
                        return null;
                    }
                    try {
                        return method.invoke(operations, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    @Override
    public void drop(TableName name) {
        real.drop(name);
    }

    @Override
    public List<TableName> tables(Layer layer) {
        return real.tables(layer);
    }
}
