package dev.assay.tables;

import dev.assay.core.Zone;
import dev.assay.storage.Storage;
import java.nio.file.Path;

/** A file's place in a lake, wherever that lake is. */
public record LakePath(Zone zone, String path) {

    public String in(Storage storage) {
        return storage.root(zone) + "/" + path;
    }

    /** In a folder that is laid out as a lake's own. */
    public Path under(Path lake) {
        return lake.resolve(toString());
    }

    @Override
    public String toString() {
        return zone.label() + "/" + path;
    }
}
