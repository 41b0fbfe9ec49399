package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A home's database, lake and secrets, for the work that is done on them with no service: backing up, restoring, moving. */
public final class HomeData {
    /** Those that other programs depend on. The master key is kept apart, and passwords are made anew. */
    private static final List<String> SECRETS = List.of("token", "notify-secret");

    private final StackSettings settings;
    private final LocalStack stack;
    private final Home home;
    private final RestoredHome restored;
    private final Consumer<String> progress;

    public interface Work<T> {
        T run(Administration postgres, Path lake) throws IOException;
    }

    /** @param masterKeys the lines of their file, unless a setting names it or there is none */
    public record Secrets(Map<String, String> byName, Optional<String> masterKeys) {}

    public HomeData(StackSettings settings, Consumer<String> progress) {
        this.settings = settings;
        this.stack = new LocalStack(settings);
        this.home = new Home(settings.home());
        this.restored = new RestoredHome(home, settings);
        this.progress = progress;
    }

    public Map<String, String> secrets() {
        return home.reading(() -> {
            Map<String, String> found = new TreeMap<>();
            for (String name : SECRETS) {
                if (Files.exists(home.secretFile(name))) {
                    found.put(name, home.secret(name));
                }
            }
            return found;
        });
    }

    public Path masterKeyFile() {
        return settings.value(ServiceVariables.MASTER_KEY_FILE)
                .map(Path::of)
                .orElse(home.secretFile(ServiceVariables.MASTER_KEY));
    }

    /** Beside the running stack. Of a stopped one, PostgreSQL runs for as long as the work takes. */
    public <T> T reading(Work<T> work) {
        if (stack.access().isEmpty() || Files.exists(restored.restoringMark())) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    home.root() + " has no stack that was ever started. Point ASSAY_HOME at the one that you mean.");
        }
        boolean stopped = running().isEmpty();
        if (stopped) {
            stack.upPostgres(progress);
        }
        try {
            return home.reading(() -> run(work));
        } finally {
            if (stopped && running().equals(List.of(PostgresServer.NAME))) {
                stack.down();
            }
        }
    }

    /** Has the work relocate the tables, if they name their files by another path than the home's. */
    public void ifMoved(Work<?> relocation) {
        if (!home.reading(restored::hasMoved)) {
            return;
        }
        home.reading(this::refuseToRelocate);
        stack.upPostgres(progress);
        home.changing(progress, () -> {
            // Another `up` may have had its turn first.
            if (restored.hasMoved()) {
                restored.unsettle();
                run(relocation);
                restored.settle();
            }
            return home;
        });
    }

    /** Has the work fill a new home, in which no service can start until it has. After a failure it may be repeated. */
    public <T> T restoring(Secrets secrets, Work<T> work) {
        if (home.exists() && Files.notExists(restored.restoringMark())) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    home.root()
                            + " is a home already, and a restore replaces none. Set ASSAY_HOME to a new or empty folder.");
        }
        home.changing(progress, () -> {
            Disk.writePrivately(restored.restoringMark(), "");
            for (String name : SECRETS) {
                if (secrets.byName().containsKey(name)) {
                    Disk.writePrivately(home.secretFile(name), secrets.byName().get(name) + "\n");
                }
            }
            if (secrets.masterKeys().isPresent()) {
                Disk.writePrivately(
                        home.secretFile(ServiceVariables.MASTER_KEY),
                        secrets.masterKeys().get());
            }
            return home;
        });
        stack.upPostgres(progress);
        try {
            return home.changing(progress, () -> {
                T result = run(work);
                restored.settle();
                Files.delete(restored.restoringMark());
                return result;
            });
        } catch (RuntimeException failure) {
            stack.down();
            throw failure;
        }
    }

    private Home refuseToRelocate() throws IOException {
        if (running().stream().anyMatch(name -> !name.equals(PostgresServer.NAME))) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    "The stack of " + home.root()
                            + " is still running, from another path or release. Run `assay down` first.");
        }
        if (postgres().externalSetting().isPresent() && restored.isCopy()) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    ("%s is a copy of a home whose PostgreSQL it shares, and would take that one's tables over. Nothing was started. "
                                    + "If that is meant, rename the other home first; for a second stack, use `assay backup` and `assay restore`.")
                            .formatted(home.root()));
        }
        return home;
    }

    private <T> T run(Work<T> work) throws IOException {
        PostgresServer postgres = postgres();
        return work.run(
                postgres.administration(
                        new Programs(settings, progress),
                        () -> home.reading(() -> {
                            postgres.provision();
                            return postgres;
                        })),
                home.lake());
    }

    private PostgresServer postgres() throws IOException {
        return new Servers(home, home.addresses().orElse(Addresses.DEFAULT), new ProcessTable(home)).postgres();
    }

    private List<String> running() {
        return stack.status().services().stream()
                .filter(process -> process.pid() != null)
                .map(ProcessStatus::name)
                .toList();
    }
}
