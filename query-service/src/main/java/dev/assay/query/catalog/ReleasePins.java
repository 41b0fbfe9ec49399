package dev.assay.query.catalog;

import dev.assay.api.Routes;
import dev.assay.api.query.Release;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.tables.Lake;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A release's id as the {@code warehouse} becomes the prefix of a client's paths, and every table is then as of its time. */
@Singleton
public class ReleasePins {
    private static final String LATEST = Release.PREFIX + "latest";
    private static final String PIN = "assay.release";
    private static final String ROOT = Routes.CATALOG + "v1/";

    private final Lake lake;

    ReleasePins(Lake lake) {
        this.lake = lake;
    }

    /** A pinned client's routes are the others', so its prefix is taken off. */
    void route(@Observes Router router) {
        router.routeWithRegex(ROOT + "(?<pin>" + Release.PREFIX + "[0-9]+)/.*").handler(http -> {
            String pin = http.pathParam("pin");
            http.put(PIN, pin);
            http.reroute(http.request().uri().replaceFirst(pin + "/", ""));
        });
    }

    /** Any warehouse that is not meant as a release pins nothing. */
    Map<String, String> overridesFor(@Nullable String warehouse) {
        return warehouse == null || !warehouse.startsWith(Release.PREFIX)
                ? Map.of()
                : Map.of("prefix", named(warehouse).id());
    }

    Optional<Release> of(RoutingContext http) {
        return Optional.ofNullable(http.<String>get(PIN)).map(this::named);
    }

    private Release named(String id) {
        return (id.equals(LATEST) ? Optional.of(Long.MAX_VALUE - 1) : Release.numberIn(id))
                .flatMap(number -> lake.releases(number + 1, 1).stream().findFirst())
                .filter(release -> id.equals(LATEST) || release.id().equals(id))
                .orElseThrow(() -> new AssayException(
                        ErrorCode.NOT_FOUND,
                        "There is no " + id + ". GET /v1/releases lists the releases, and " + LATEST
                                + " is the newest."));
    }
}
