package dev.assay.query.overview;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.api.batches.Build;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.api.query.TableDescription;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.sources.SourceStatus;
import dev.assay.contracts.model.Contract;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.query.overview.Overview.LastBatch;
import dev.assay.query.overview.Overview.LastBuild;
import dev.assay.query.overview.Overview.Reader;
import dev.assay.query.overview.Overview.SourceState;
import dev.assay.query.overview.Overview.TableState;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the state of the lake down to one caller. Of a table upstream of its own it learns what lineage tells it anyway,
 * and the health. Only those who may see a table's runs get measured values and reasons.
 */
final class RoleView {
    private static final String CONSUMER = "consumer:";

    private final LakeState lake;
    private final Caller caller;
    private final Diagnosis diagnosis;
    private final Set<TableName> listed = new TreeSet<>();

    private RoleView(LakeState lake, Caller caller) {
        this.lake = lake;
        this.caller = caller;
        this.diagnosis = new Diagnosis(lake, this::seesRuns);
    }

    static Overview of(LakeState lake, Caller caller) {
        return new RoleView(lake, caller).overview();
    }

    private Overview overview() {
        lake.tables().keySet().stream()
                .filter(table -> table.layer() != Layer.QUARANTINE && isOwn(table))
                .forEach(this::listWithInputs);
        return new Overview(
                listed.stream()
                        .sorted(Comparator.comparing(TableName::layer))
                        .map(this::state)
                        .toList(),
                lake.sources().stream()
                        .map(this::state)
                        .filter(source -> !source.feeds().isEmpty())
                        .toList(),
                lake.edges().keySet().stream()
                        .filter(id -> id.startsWith(CONSUMER))
                        .sorted()
                        .map(id -> new Reader(id.substring(CONSUMER.length()), among(lake.inputsOf(id).stream())))
                        .filter(reader -> !reader.reads().isEmpty())
                        .toList(),
                lake.datasets().values().stream()
                        .filter(dataset -> caller.mayFeed(dataset.name()))
                        .sorted(Comparator.comparing(DatasetEntry::name))
                        .toList(),
                lake.gaps());
    }

    private void listWithInputs(TableName table) {
        if (listed.add(table)) {
            lake.inputsOf(table.toString()).forEach(this::listWithInputs);
        }
    }

    private List<TableName> among(Stream<TableName> tables) {
        return tables.filter(listed::contains).toList();
    }

    private boolean isOwn(TableName table) {
        return caller.mayRead(table) || seesRuns(table);
    }

    private boolean seesRuns(TableName table) {
        return caller.role() == AccessRole.ADMIN
                || caller.role() == AccessRole.ENGINEER
                || lake.datasetOf(table)
                        .filter(dataset -> caller.mayFeed(dataset.name()))
                        .isPresent();
    }

    private SourceState state(SourceStatus status) {
        return new SourceState(
                status.source().name(),
                status.condition(),
                among(status.source().datasets().stream().map(TableName::bronze)));
    }

    private TableState state(TableName table) {
        Optional<DatasetEntry> dataset = lake.datasetOf(table);
        Optional<DatasetEntry.Major> major = dataset.stream()
                .flatMap(found -> found.majors().stream()
                        .filter(each -> table.equals(TableName.versioned(Layer.SILVER, found.name(), each.major()))))
                .findFirst();
        Optional<Contract> contract = Optional.ofNullable(lake.modelContracts().get(table));
        boolean own = isOwn(table);
        boolean runs = seesRuns(table);
        Verdict verdict = own ? lake.verdicts().get(table) : null;
        Build build = own ? lake.builds().get(table) : null;
        return new TableState(
                table,
                caller.mayRead(table),
                diagnosis.of(table),
                lake.inputsOf(table.toString()),
                dataset.map(DatasetEntry::owner)
                        .or(() -> contract.map(found -> found.owner().name()))
                        .orElse(null),
                dataset.map(DatasetEntry::domain)
                        .or(() -> contract.map(Contract::domain))
                        .orElse(null),
                dataset.map(DatasetEntry::name).orElse(null),
                major.map(DatasetEntry.Major::major).orElse(null),
                major.map(DatasetEntry.Major::retiresAt).orElse(null),
                own ? Objects.requireNonNull(lake.tables().get(table)) : null,
                own ? lake.freshness().get(table) : null,
                checksOf(verdict, build).stream()
                        .map(check -> runs ? check : withoutValues(check))
                        .toList(),
                verdict == null
                        ? null
                        : new LastBatch(
                                verdict.batchId(),
                                verdict.status(),
                                runs && verdict.status() != Verdict.Status.EXPIRED ? verdict.runId() : null),
                build == null ? null : new LastBuild(build.at(), runs ? build.runId() : null),
                caller.mayRead(table) ? lake.copies().get(table) : null,
                major.map(any -> new TableName(Layer.QUARANTINE, table.name()))
                        .filter(caller::mayRead)
                        .map(lake.tables()::get)
                        .map(TableDescription::rows)
                        .orElse(null));
    }

    /** Those of a batch that has been taken out say nothing of the table. */
    private static List<Check> checksOf(@Nullable Verdict verdict, @Nullable Build build) {
        if (verdict != null) {
            return verdict.accepted() || verdict.blocked() ? verdict.checks() : List.of();
        }
        return build == null ? List.of() : build.outcome().checks();
    }

    private static Check withoutValues(Check check) {
        return new Check(check.name(), check.severity(), check.status(), null, "", null, null);
    }
}
