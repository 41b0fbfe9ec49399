package dev.assay.registry.workflow;

import dev.assay.api.registry.Rename;
import dev.assay.registry.store.RegistryStore;
import dev.assay.workflows.api.RenameActivities;
import java.util.List;

record RenameTasks(RegistryStore store) implements RenameActivities.OfRegistry {
    @Override
    public List<Rename> unfinishedRenames() {
        return store.read().renames().unfinished();
    }

    @Override
    public void finishRename(Rename rename) {
        store.change(edit -> {
            edit.finish(rename);
            return rename;
        });
    }
}
