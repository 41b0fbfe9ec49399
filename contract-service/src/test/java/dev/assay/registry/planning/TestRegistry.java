package dev.assay.registry.planning;

import dev.assay.api.registry.Project;
import dev.assay.engine.EngineSettings;
import dev.assay.notifications.NotifySettings;
import dev.assay.notifications.Targets;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Registry;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A registry in memory. Its nth change is made on the nth of January 1970. */
final class TestRegistry {
    Registry registry = Registry.EMPTY;
    List<Edit.Message> messages = List.of();

    private final Planner planner;
    private long revision;

    TestRegistry(Path scratch) {
        this(new EngineSettings(scratch, "1GB"));
    }

    TestRegistry(EngineSettings engine) {
        this.planner = Planners.local(
                engine, new Targets(NotifySettings.fromEnvironment(Map.of("ASSAY_NOTIFY_SECRET", "a".repeat(32)))));
    }

    /** Takes paths and contents by turns. */
    Planner.Planned applyAs(String author, String... files) {
        List<Project.File> project = new ArrayList<>();
        for (int i = 0; i < files.length; i += 2) {
            project.add(new Project.File(files[i], files[i + 1]));
        }
        Edit edit = edit();
        Planner.Planned planned = planner.plan(new Project(project), author, edit, Optional.empty());
        if (!planned.plan().refused()) {
            save(edit);
        }
        return planned;
    }

    void change(Consumer<Edit> change) {
        Edit edit = edit();
        change.accept(edit);
        save(edit);
    }

    private Edit edit() {
        return new Edit(registry, revision + 1, Instant.ofEpochSecond(revision * 86_400));
    }

    private void save(Edit edit) {
        registry = edit.registry();
        messages = edit.messages();
        revision++;
    }
}
