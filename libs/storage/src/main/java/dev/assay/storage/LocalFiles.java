package dev.assay.storage;

import dev.assay.core.Cancellation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Tables' files, which never change, for a job that can open only this machine's. They stay until it is closed. */
public interface LocalFiles extends AutoCloseable {
    /** Where each can be opened, in the same order, and the same each time. A path stands for itself. */
    List<String> fetch(List<String> locations, Cancellation cancellation);

    /** An empty folder to write files in that are to be stored under this location. */
    Path newFolder(String location);

    /** Makes files of a {@link #newFolder} durable at these locations, which mirror their places in it. */
    void store(Map<Path, String> files);

    @Override
    void close();

    /** For a lake in a folder, where nothing needs copying. */
    static LocalFiles inPlace() {
        return new FolderStorage.InPlace();
    }
}
