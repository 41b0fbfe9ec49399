package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The servers and services of one home. They outlive this object and its JVM. Starting and stopping are safe beside other
 * threads and processes, and every failure is an {@link AssayException}.
 */
public final class LocalStack {
    private final StackSettings settings;
    private final Home home;
    private final ProcessTable processes;

    public LocalStack(StackSettings settings) {
        this.settings = settings;
        this.home = new Home(settings.home());
        this.processes = new ProcessTable(home);
    }

    /** Starts whatever is not running, and returns when all is healthy. If it fails, it stops what it started. */
    public StackStatus up(Consumer<String> progress) {
        return start(progress, Servers::all, List.of(Service.values()));
    }

    /** Starts PostgreSQL, provisioned, with Temporal and Jaeger, but no service. */
    public StackStatus upServers(Consumer<String> progress) {
        return start(progress, Servers::all, List.of());
    }

    /** Starts PostgreSQL alone, provisioned. */
    public void upPostgres(Consumer<String> progress) {
        start(progress, servers -> List.of(servers.postgres()), List.of());
    }

    /** Stops everything that the home runs, and returns the names in the order of stopping. */
    public List<String> down() {
        if (!home.exists()) {
            return List.of();
        }
        // The addresses play no part, so that a stack with damaged ones can still be stopped.
        return home.changing(line -> {}, () -> Shutdown.inOrder(members(servers(Addresses.DEFAULT)), processes));
    }

    public StackStatus status() {
        return home.reading(() -> {
            Optional<Servers> servers = home.addresses().map(this::servers);
            return servers.isPresent()
                    ? StatusReport.of(members(servers.get()), servers.get())
                    : StatusReport.neverStarted(members(servers(Addresses.DEFAULT)));
        });
    }

    /** Reads a few small files and asks no process. Empty if the home was never started. */
    public Optional<StackAccess> access() {
        return home.reading(() -> {
            Optional<Addresses> addresses = home.addresses();
            return addresses.isPresent()
                    ? Optional.of(new StackAccess(
                            addresses.get().ports(),
                            home.token(),
                            addresses.get().ca()))
                    : Optional.empty();
        });
    }

    /** Whether the next start will have the archive of classes that an earlier one has made. */
    public boolean hasClassArchive() {
        return home.reading(() -> new ServiceJars(settings).common().isReady());
    }

    /** Puts a new master key above the others, and gives their file. */
    public Path addMasterKey() {
        return home.changing(line -> {}, () -> {
            Path file = Path.of(Objects.requireNonNull(new ServiceVariables(settings, startedServers())
                    .of(Service.INGEST)
                    .get(ServiceVariables.MASTER_KEY_FILE)));
            Disk.writePrivately(file, Home.newSecret() + "\n" + Files.readString(file));
            return file;
        });
    }

    /** How the service's role reaches the database of a home that has been started. */
    public DatabaseLogin login(Service service) {
        return home.reading(() -> startedServers().postgres().login(service));
    }

    /** The environment that {@link #up} gives the service, for running it by other means on a started home. */
    public Map<String, String> variables(Service service) {
        return home.changing(line -> {}, () -> new ServiceVariables(settings, startedServers()).of(service));
    }

    private StackStatus start(
            Consumer<String> progress, Function<Servers, List<Member>> wanted, List<Service> services) {
        // A wrong setting is refused before the home is made.
        home.reading(this::wantedAddresses);
        return home.changing(progress, () -> {
            Servers servers = servers(wantedAddresses());
            refuseToMoveRunningStack(servers);
            RestoredHome restored = new RestoredHome(home, settings);
            if (!services.isEmpty()) {
                restored.refuseIfUnfit();
            }
            List<Member> wantedServers = new ArrayList<>(wanted.apply(servers));
            if (servers.jaeger().isAbsent() && anyRuns(services(servers, List.of(Service.values())))) {
                // Running services would not send to it, and looking may mean another failing install.
                wantedServers.removeIf(JaegerServer.class::isInstance);
            }
            List<Member> wantedServices =
                    services(servers, services, settings.replicas().orElse(Replicas.onRecord(processes)));
            new Startup(settings, servers, progress).run(wantedServers, wantedServices);
            restored.remember();
            retire(services(servers, services), wantedServices);
            List<Member> members = new ArrayList<>(services(servers, services));
            members.addAll(wanted.apply(servers));
            return StatusReport.of(members, servers);
        });
    }

    private Addresses wantedAddresses() throws IOException {
        Addresses wanted = home.addresses().orElse(Addresses.DEFAULT).updatedBy(settings);
        StackTls tls = wanted.tls();
        if (tls != null) {
            tls.check();
        }
        return wanted;
    }

    private void refuseToMoveRunningStack(Servers wanted) throws IOException {
        Addresses current = home.addresses().orElse(wanted.addresses());
        if (!current.equals(wanted.addresses()) && anyRuns(members(wanted))) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    ("The stack in %s is running on ports from %d, and ASSAY_PORT, a server's address or login, or a setting of TLS now asks for something else. "
                                    + "To move it, run assay down first.")
                            .formatted(home.root(), current.ports().first()));
        }
    }

    private boolean anyRuns(List<Member> members) throws IOException {
        for (Member member : members) {
            if (processes.running(member.name()).isPresent()) {
                return true;
            }
        }
        return false;
    }

    private Servers startedServers() throws IOException {
        return servers(home.addresses()
                .orElseThrow(() -> new AssayException(
                        ErrorCode.STACK_FAILED, "The home " + home.root() + " was never started. Run: assay up")));
    }

    private Servers servers(Addresses addresses) {
        return new Servers(home, addresses, processes);
    }

    /** Stops and forgets the replicas that are no longer wanted, and deletes what they have cached. */
    private void retire(List<Member> known, List<Member> wanted) throws IOException {
        List<Member> surplus =
                known.stream().filter(member -> !wanted.contains(member)).toList();
        processes.stop(surplus);
        for (Member member : surplus) {
            Disk.deleteTree(home.scratch(member.name()));
            processes.forget(member.name());
        }
    }

    private List<Member> services(Servers servers, List<Service> services) {
        return services(servers, services, Replicas.onRecord(processes));
    }

    private List<Member> services(Servers servers, List<Service> services, Replicas replicas) {
        ServiceVariables variables = new ServiceVariables(settings, servers);
        return replicas.of(services).stream()
                .<Member>map(replica -> new ServiceProcess(replica, settings.installation(), servers, variables))
                .toList();
    }

    private List<Member> members(Servers servers) {
        List<Member> members = new ArrayList<>(services(servers, List.of(Service.values())));
        members.addAll(servers.all());
        return members;
    }
}
