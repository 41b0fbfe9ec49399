package dev.assay.registry.store;

import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.TableEntry;
import dev.assay.contracts.model.Version;
import dev.assay.core.TableName;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.registry.state.Acknowledgement;
import dev.assay.registry.state.AppliedSql;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredContract;
import dev.assay.registry.state.StoredModel;
import dev.assay.workflows.api.RegistryActivities.Notice;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** The registry's state as rows of its tables. */
final class Rows {
    private Rows() {}

    /** @param known an earlier state, whose contracts need not be parsed again */
    static Registry load(Handle handle, Registry known) {
        Map<ContractVersion, StoredContract> parsed =
                known.contracts().stream().collect(Collectors.toMap(StoredContract::stored, Function.identity()));
        return new Registry(
                handle.select("SELECT * FROM contract_versions")
                        .map((row, context) -> parsed.computeIfAbsent(contractVersion(row), Rows::parse))
                        .list(),
                handle.select("SELECT * FROM majors")
                        .map((row, context) -> major(row))
                        .list(),
                handle.select("SELECT * FROM models")
                        .map((row, context) -> model(row))
                        .list(),
                handle.select("SELECT * FROM consumers")
                        .map((row, context) ->
                                new Consumer(row.getString("name"), reads(row), Columns.texts(row, "targets")))
                        .list(),
                handle.select("SELECT definition FROM sources")
                        .map((row, context) -> SourceFormat.SOURCE.read(row.getString(1)))
                        .list(),
                handle.select("SELECT * FROM acknowledgements")
                        .map((row, context) ->
                                new Acknowledgement(majorId(row), row.getString("consumer"), row.getString("topic")))
                        .list(),
                handle.select("SELECT * FROM applied_sql")
                        .map((row, context) -> appliedSql(row))
                        .list(),
                RenameRows.load(handle));
    }

    /** A row that changed is deleted and inserted again. */
    static void save(Handle handle, Registry old, Registry next) {
        RenameRows.save(handle, old.renames(), next.renames());
        only(old.contracts(), next.contracts())
                .forEach(gone -> handle.execute(
                        "DELETE FROM contract_versions WHERE id = ? AND version = ?",
                        gone.id(),
                        gone.stored().version()));
        only(old.majors(), next.majors())
                .forEach(gone -> handle.execute(
                        "DELETE FROM majors WHERE dataset = ? AND major = ?",
                        gone.id().dataset(),
                        gone.id().major()));
        only(old.models(), next.models())
                .forEach(gone -> handle.execute(
                        "DELETE FROM models WHERE name = ?", gone.table().toString()));
        only(old.appliedSql(), next.appliedSql())
                .forEach(gone -> handle.execute(
                        "DELETE FROM applied_sql WHERE model = ? AND revision = ?",
                        gone.model().toString(),
                        gone.revision()));
        only(old.consumers(), next.consumers())
                .forEach(gone -> handle.execute("DELETE FROM consumers WHERE name = ?", gone.name()));
        only(old.sources(), next.sources())
                .forEach(gone -> handle.execute("DELETE FROM sources WHERE name = ?", gone.name()));
        only(old.acknowledgements(), next.acknowledgements())
                .forEach(gone -> write(
                        handle,
                        "DELETE FROM acknowledgements WHERE (dataset, major, consumer, topic) = (?, ?, ?, ?)",
                        gone));

        only(next.contracts(), old.contracts())
                .forEach(added -> handle.createUpdate(
                                "INSERT INTO contract_versions VALUES (:id, :version, :revision, :state, :publishedAt, :file, :source, :names)")
                        .bindArray(
                                "names",
                                String.class,
                                added.stored().renamed().entrySet().stream()
                                        .map(name -> name.getKey() + "=" + name.getValue())
                                        .toList())
                        .bindMethods(added.stored())
                        .execute());
        only(next.majors(), old.majors()).forEach(added -> insert(handle, added));
        only(next.models(), old.models()).forEach(added -> insert(handle, added));
        only(next.appliedSql(), old.appliedSql())
                .forEach(added -> handle.execute(
                        "INSERT INTO applied_sql VALUES (?, ?, ?, ?, ?)",
                        added.model().toString(),
                        added.revision(),
                        added.sql(),
                        added.author(),
                        added.appliedAt()));
        only(next.consumers(), old.consumers())
                .forEach(added -> handle.execute(
                        "INSERT INTO consumers VALUES (?, ?, ?)",
                        added.name(),
                        array(added.reads()),
                        array(added.targets())));
        only(next.sources(), old.sources())
                .forEach(added -> handle.execute(
                        "INSERT INTO sources VALUES (?, ?::json)", added.name(), SourceFormat.SOURCE.write(added)));
        only(next.acknowledgements(), old.acknowledgements())
                .forEach(added -> write(handle, "INSERT INTO acknowledgements VALUES (?, ?, ?, ?)", added));
    }

    private static <T> Stream<T> only(List<T> here, List<T> notThere) {
        Set<T> excluded = Set.copyOf(notThere);
        return here.stream().filter(item -> !excluded.contains(item));
    }

    private static void write(Handle handle, String sql, Acknowledgement given) {
        handle.execute(sql, given.major().dataset(), given.major().major(), given.consumer(), given.topic());
    }

    private static void insert(Handle handle, Major major) {
        Notice notice = major.notice();
        handle.execute(
                "INSERT INTO majors VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                major.id().dataset(),
                major.id().major(),
                major.contractId(),
                major.version().toString(),
                major.state(),
                notice == null ? null : notice.givenAt(),
                notice == null ? null : notice.endsAt(),
                major.oldSeed());
    }

    private static void insert(Handle handle, StoredModel model) {
        StoredModel.OwnContract own = model.contract();
        handle.execute(
                "INSERT INTO models VALUES (?, ?, ?, ?, ?, ?, ?, ?::json)",
                model.table().toString(),
                model.file(),
                model.sql(),
                array(model.reads()),
                own == null ? null : own.id(),
                own == null ? null : own.version().toString(),
                array(own == null ? List.of() : own.ruleReads()),
                OverlayFormat.OVERLAY.write(model.overlay()));
    }

    private static ContractVersion contractVersion(ResultSet row) throws SQLException {
        return new ContractVersion(
                row.getString("id"),
                row.getString("version"),
                row.getLong("revision"),
                ContractVersion.State.valueOf(row.getString("state")),
                row.getTimestamp("published_at").toInstant(),
                row.getString("file"),
                row.getString("source"),
                Columns.texts(row, "renamed").stream()
                        .map(names -> names.split("="))
                        .collect(Collectors.toMap(names -> names[0], names -> names[1])));
    }

    private static StoredContract parse(ContractVersion stored) {
        return new StoredContract(stored, RegistryClient.read(stored));
    }

    private static Major major(ResultSet row) throws SQLException {
        return new Major(
                majorId(row),
                row.getString("contract_id"),
                Version.parse(row.getString("version")),
                TableEntry.State.valueOf(row.getString("state")),
                row.getTimestamp("retires_at") == null
                        ? null
                        : new Notice(
                                row.getTimestamp("deprecated_at").toInstant(),
                                row.getTimestamp("retires_at").toInstant()),
                row.getObject("old_seed", Long.class));
    }

    private static StoredModel model(ResultSet row) throws SQLException {
        String contractId = row.getString("contract_id");
        return new StoredModel(
                TableName.parse(row.getString("name")),
                row.getString("file"),
                row.getString("sql"),
                reads(row),
                contractId == null
                        ? null
                        : new StoredModel.OwnContract(
                                contractId,
                                Version.parse(row.getString("contract_version")),
                                Columns.texts(row, "rule_reads").stream()
                                        .map(TableName::parse)
                                        .toList()),
                OverlayFormat.OVERLAY.read(row.getString("overlay")));
    }

    private static AppliedSql appliedSql(ResultSet row) throws SQLException {
        return new AppliedSql(
                TableName.parse(row.getString("model")),
                row.getLong("revision"),
                row.getString("sql"),
                row.getString("author"),
                Columns.instant(row, "applied_at"));
    }

    private static DatasetMajor majorId(ResultSet row) throws SQLException {
        return new DatasetMajor(row.getString("dataset"), row.getInt("major"));
    }

    private static List<TableName> reads(ResultSet row) throws SQLException {
        return Columns.texts(row, "reads").stream().map(TableName::parse).toList();
    }

    private static String[] array(List<?> values) {
        return values.stream().map(Object::toString).toArray(String[]::new);
    }
}
