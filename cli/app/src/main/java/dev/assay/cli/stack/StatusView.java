package dev.assay.cli.stack;

import dev.assay.cli.shell.TextTable;
import dev.assay.core.Service;
import dev.assay.stack.AnalystAccess;
import dev.assay.stack.Origin;
import dev.assay.stack.ProcessStatus;
import dev.assay.stack.StackStatus;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The local stack, as the commands show it. */
record StatusView(
        boolean healthy,
        String home,
        List<Entry> services,
        @Nullable String consoleUrl,
        @Nullable URI temporalUi,
        @Nullable URI jaegerUi,
        @Nullable Serving serving,
        @Nullable String notice) {

    record Entry(
            String name,
            @Nullable String url,
            @Nullable Long pid,
            boolean healthy,
            @Nullable String log,
            @Nullable Origin origin) {}

    record Serving(String url, String jdbcUrl, String user, String passwordFile) {
        static Serving of(AnalystAccess access) {
            return new Serving(
                    access.jdbcUrl().replaceFirst("^jdbc:(.*?//)", "$1" + access.user() + "@"),
                    access.jdbcUrl(),
                    access.user(),
                    access.passwordFile().toString());
        }
    }

    static StatusView of(StackStatus status, Path home, @Nullable String consoleUrl) {
        return new StatusView(
                status.healthy(),
                home.toString(),
                status.services().stream().map(StatusView::entry).toList(),
                consoleUrl,
                status.temporalUi(),
                status.jaegerUi(),
                status.analyst() == null ? null : Serving.of(status.analyst()),
                status.notice());
    }

    private static Entry entry(ProcessStatus process) {
        return new Entry(
                process.name(),
                process.url(),
                process.pid(),
                process.healthy(),
                Objects.toString(process.log(), null),
                process.origin());
    }

    List<String> table() {
        TextTable table = TextTable.headed("name", "state", "pid", "url");
        for (Entry entry : services) {
            boolean troubled = !entry.healthy() && entry.log() != null && entry.origin() != Origin.ABSENT;
            table.add(entry.name(), state(entry), entry.pid(), entry.url(), troubled ? "see " + entry.log() : "");
        }
        List<String> lines = new ArrayList<>(table.lines());
        lines.add("");
        lines.addAll(healthy ? links() : List.of("`assay up` starts what is not running. The home is " + home + "."));
        return lines;
    }

    List<String> links() {
        TextTable links = new TextTable(Set.of());
        if (consoleUrl != null) {
            links.add("Console", consoleUrl);
        }
        services.stream()
                .filter(entry -> entry.name().equals(Service.QUERY.moduleName()))
                .forEach(entry -> links.add("API", entry.url()));
        if (temporalUi != null) {
            links.add("Temporal", temporalUi);
        }
        if (jaegerUi != null) {
            links.add("Jaeger", jaegerUi);
        }
        if (serving != null) {
            links.add("BI tools", serving.url() + ", with the password in " + serving.passwordFile());
        }
        return links.add("Home", home).lines();
    }

    private static String state(Entry entry) {
        if (entry.healthy()) {
            return "healthy";
        }
        return entry.origin() == Origin.ABSENT ? "absent" : entry.pid() == null ? "down" : "unhealthy";
    }
}
