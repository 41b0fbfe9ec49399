package dev.assay.registry.planning;

import dev.assay.engine.EngineRouter;
import dev.assay.engine.EngineSettings;
import dev.assay.notifications.Targets;
import dev.assay.sources.DropRoots;
import java.util.List;

/** Planners that leave all to DuckDB. */
public final class Planners {
    private Planners() {}

    /** It allows no drop folder. */
    public static Planner local(EngineSettings engine, Targets targets) {
        return local(engine, targets, new DropRoots(List.of(), List.of()));
    }

    static Planner local(EngineSettings engine, Targets targets, DropRoots roots) {
        return new Planner(engine, targets, roots, EngineRouter.ALWAYS_LOCAL);
    }
}
