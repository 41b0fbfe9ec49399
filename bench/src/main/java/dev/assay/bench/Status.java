package dev.assay.bench;

import dev.assay.core.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code assay status} says. */
record Status(List<Member> services, Serving serving) {
    record Member(String name, @Nullable Long pid) {}

    record Serving(String jdbcUrl, String user, String passwordFile) {}

    static Status of(Launcher assay) {
        return Json.read(assay.run("status", "--json"), Status.class);
    }
}
