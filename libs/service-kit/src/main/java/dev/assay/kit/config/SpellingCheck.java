package dev.assay.kit.config;

import dev.assay.core.Settings;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Stops a service that was given a misspelt setting, before it does any work. */
@Singleton
public class SpellingCheck {
    void start(@Observes @Priority(Integer.MIN_VALUE) StartupEvent start) {
        Settings.requireSpeltRight(System.getenv().keySet());
    }
}
