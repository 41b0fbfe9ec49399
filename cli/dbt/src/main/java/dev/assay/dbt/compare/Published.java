package dev.assay.dbt.compare;

import dev.assay.core.TableName;
import java.io.IOException;
import java.nio.file.Path;

/** A stack that has the project as it is written, with all its models built. */
@FunctionalInterface
public interface Published {
    void saveAsParquet(TableName table, Path file) throws IOException;
}
