package dev.assay.workflows.api;

import dev.assay.api.registry.Rename;
import io.temporal.activity.ActivityInterface;
import java.util.List;

/** The steps of a rename, each of which can be repeated. */
public final class RenameActivities {
    private RenameActivities() {}

    @ActivityInterface
    public interface OfRegistry {
        /** Oldest first. */
        List<Rename> unfinishedRenames();

        /** Lets in the work that has waited for it. */
        void finishRename(Rename rename);
    }

    @ActivityInterface
    public interface OfLayer {
        /** Gives all that the service keeps under the old name the new one. */
        void moveToNewName(Rename rename);
    }
}
