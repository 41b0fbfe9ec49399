package dev.assay.registry.environments;

import dev.assay.api.checks.Acceptance;
import dev.assay.api.environments.Trial;
import dev.assay.api.registry.Project;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Suggestions;
import dev.assay.core.TableName;
import dev.assay.kit.database.AdvisoryLocks;
import dev.assay.registry.store.Columns;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** The environments and the trials, in PostgreSQL. */
@Singleton
public class EnvironmentStore {
    /** Longer than any build, after which a trial that nothing has is a crash's. */
    private static final Duration BUILDING = Duration.ofHours(12);

    /** For a query that is about to look for an environment's last tables. One that loses its files starts again. */
    private static final Duration READING = Duration.ofSeconds(5);

    private final Jdbi jdbi;
    private final Clock clock;

    public EnvironmentStore(Jdbi jdbi, Clock clock) {
        this.jdbi = jdbi;
        this.clock = clock;
    }

    public List<StoredEnvironment> all() {
        return where("true");
    }

    public Optional<StoredEnvironment> find(String name) {
        return where("name = ?", name).stream().findFirst();
    }

    public StoredEnvironment get(String name) {
        return find(name)
                .orElseThrow(
                        () -> new AssayException(
                                ErrorCode.NOT_FOUND,
                                "There is no environment " + name + "."
                                        + Suggestions.didYouMean(
                                                name,
                                                all().stream()
                                                        .map(StoredEnvironment::name)
                                                        .toList())
                                        + " It may have been promoted, or have expired; `assay env list` shows those that there are."));
    }

    /** False, with nothing saved, if its trial has been voided meanwhile. */
    public boolean save(StoredEnvironment environment) {
        Trial trial = Objects.requireNonNull(environment.trial());
        Project project = environment.project();
        Acceptance accept = project.accept();
        return jdbi.inTransaction(transaction -> {
            if (!keep(transaction, trial)) {
                return false;
            }
            transaction.execute(
                    "UPDATE trials SET busy_until = ? WHERE id IN (SELECT trial FROM environments WHERE name = ?)",
                    clock.instant().plus(READING),
                    environment.name());
            AdvisoryLocks.holdFor(transaction, "environment " + environment.name());
            transaction.execute("DELETE FROM environments WHERE name = ?", environment.name());
            transaction.execute(
                    "INSERT INTO environments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    environment.name(),
                    environment.owner(),
                    environment.appliedAt(),
                    environment.expiresAt(),
                    trial.id(),
                    texts(project.files().stream().map(Project.File::path)),
                    texts(project.files().stream().map(Project.File::content)),
                    texts(environment.changes().stream()),
                    project.folder(),
                    texts(accept == null ? Stream.empty() : accept.checks().stream()),
                    accept == null ? null : accept.reason(),
                    texts(environment.basis().hashes().entrySet().stream()
                            .map(each -> each.getValue() + " " + each.getKey())),
                    texts(project.seeds().stream()
                            .filter(seed -> seed.replaces() != null)
                            .map(seed -> seed.dataset() + "=" + seed.replaces())));
            return true;
        });
    }

    /** Gives an environment that has lost its tables these, unless it has been applied, rebuilt or voided meanwhile. */
    public void rebuilt(StoredEnvironment environment, Trial trial) {
        jdbi.useTransaction(transaction -> {
            if (keep(transaction, trial)) {
                transaction.execute(
                        "UPDATE environments SET trial = ? WHERE name = ? AND applied_at = ? AND trial IS NULL",
                        trial.id(),
                        environment.name(),
                        environment.appliedAt());
            }
        });
    }

    /** Unless it has been applied again since. Its trial is then left to {@link #voidUnusedTrials}. */
    public boolean remove(StoredEnvironment environment) {
        return jdbi.withHandle(handle -> handle.execute(
                        "DELETE FROM environments WHERE name = ? AND applied_at = ?",
                        environment.name(),
                        environment.appliedAt()))
                > 0;
    }

    void beginTrial(String id) {
        jdbi.useHandle(handle -> handle.execute(
                "INSERT INTO trials (id, busy_until) VALUES (?, ?)",
                id,
                clock.instant().plus(BUILDING)));
    }

    /** From here on it stays only while an environment or a rollout has it. */
    void endTrial(String id) {
        jdbi.useHandle(handle -> handle.execute("UPDATE trials SET busy_until = ? WHERE id = ?", clock.instant(), id));
    }

    boolean isVoid(String id) {
        return jdbi.withHandle(handle -> handle.select("SELECT void FROM trials WHERE id = ?", id)
                .mapTo(Boolean.class)
                .findOne()
                .orElse(true));
    }

    /** Gives the ids of all the trials, none of which is read or reused from here on. */
    List<String> voidTrials() {
        return jdbi.inTransaction(transaction -> {
            List<String> ids = transaction
                    .select("UPDATE trials SET void = true, troubles = '{}' RETURNING id")
                    .mapTo(String.class)
                    .list();
            transaction.execute(
                    "UPDATE environments SET trial = NULL WHERE trial = ANY (?)", (Object) texts(ids.stream()));
            return ids;
        });
    }

    /** They are void from here on, which tells a build that was copying from one why it failed. */
    List<String> voidUnusedTrials() {
        return jdbi.withHandle(handle -> {
            handle.execute("DELETE FROM environments WHERE expires_at <= ?", clock.instant());
            return handle.select("""
                            UPDATE trials SET void = true WHERE busy_until <= ?
                            AND NOT EXISTS (SELECT FROM environments WHERE trial = id)
                            AND NOT EXISTS (SELECT FROM run_outbox WHERE request -> 'rollout' ->> 'id' = id)
                            RETURNING id
                            """, clock.instant()).mapTo(String.class).list();
        });
    }

    void forgetTrial(String id) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM trials WHERE id = ?", id));
    }

    private static boolean keep(Handle transaction, Trial trial) {
        return transaction.execute(
                        "UPDATE trials SET as_of = ?::timestamptz, tables = ?, renames = ?, troubles = ? WHERE id = ? AND NOT void",
                        Objects.toString(trial.asOf(), null),
                        texts(trial.tables().stream()),
                        pairs(trial.formerNames()),
                        pairs(trial.troubles()),
                        trial.id())
                > 0;
    }

    private List<StoredEnvironment> where(String condition, Object... values) {
        return jdbi
                .withHandle(handle -> handle.select(
                                "SELECT * FROM environments LEFT JOIN trials ON trial = id WHERE " + condition
                                        + " ORDER BY name",
                                values)
                        .map((row, context) -> environment(row))
                        .list())
                .stream()
                .filter(environment -> environment.expiresAt().isAfter(clock.instant()))
                .toList();
    }

    private static StoredEnvironment environment(ResultSet row) throws SQLException {
        List<String> paths = Columns.texts(row, "paths");
        List<String> contents = Columns.texts(row, "contents");
        String reason = row.getString("accept_reason");
        return new StoredEnvironment(
                row.getString("name"),
                row.getString("owner"),
                row.getTimestamp("applied_at").toInstant(),
                row.getTimestamp("expires_at").toInstant(),
                new Project(
                        IntStream.range(0, paths.size())
                                .mapToObj(i -> new Project.File(paths.get(i), contents.get(i)))
                                .toList(),
                        row.getString("folder"),
                        reason == null ? null : new Acceptance(Columns.texts(row, "accepted"), reason),
                        null,
                        Columns.texts(row, "old_seeds").stream()
                                .map(each -> each.split("=", 2))
                                .map(parts -> new Project.Seed(parts[0], Long.valueOf(parts[1])))
                                .toList()),
                Columns.texts(row, "changes"),
                new Basis(Columns.texts(row, "basis").stream()
                        .map(each -> each.split(" ", 2))
                        .collect(Collectors.toMap(parts -> parts[1], parts -> parts[0]))),
                row.getString("trial") == null
                        ? null
                        : new Trial(
                                row.getString("trial"),
                                Columns.instant(row, "as_of"),
                                Columns.texts(row, "tables").stream()
                                        .map(TableName::parse)
                                        .toList(),
                                pairs(row, "renames", TableName::parse),
                                pairs(row, "troubles", why -> why)));
    }

    private static String[] texts(Stream<?> values) {
        return values.map(Object::toString).toArray(String[]::new);
    }

    private static String[] pairs(Map<TableName, ?> byTable) {
        return texts(byTable.entrySet().stream().map(each -> each.getKey() + "=" + each.getValue()));
    }

    private static <T> Map<TableName, T> pairs(ResultSet row, String column, Function<String, T> value)
            throws SQLException {
        return Columns.texts(row, column).stream()
                .map(each -> each.split("=", 2))
                .collect(Collectors.toMap(parts -> TableName.parse(parts[0]), parts -> value.apply(parts[1])));
    }
}
