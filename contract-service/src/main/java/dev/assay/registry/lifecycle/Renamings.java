package dev.assay.registry.lifecycle;

import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.Rename;
import dev.assay.api.sources.Place;
import dev.assay.api.sources.Source;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.TableName;
import dev.assay.registry.state.Acknowledgement;
import dev.assay.registry.state.AppliedSql;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts all that the registry has of a model or a dataset under its new name. The next refresh moves the tables. */
public record Renamings(Edit edit) {
    public void begin(Rename rename) {
        Graph before = edit.graph();
        if (rename.ofDataset()) {
            moveDataset(rename);
        } else {
            edit.registry().model(rename.from()).ifPresent(model -> moveModel(model, rename.to()));
        }
        edit.begin(rename);
        Map<TableName, TableName> newNames = new HashMap<>();
        rename.tables().forEach((to, from) -> newNames.put(from, to));
        Graph after = edit.graph();
        for (Consumer consumer : edit.registry().consumers()) {
            edit.put(new Consumer(
                    consumer.name(),
                    consumer.reads().stream()
                            .map(name -> Optional.ofNullable(newNames.get(before.tableOf(name)))
                                    .map(table -> nameFor(table, name, before, after))
                                    .orElse(name))
                            .toList(),
                    consumer.targets()));
        }
        edit.log(rename.oldName(), "renamed", "to " + rename.newName());
        edit.log(rename.newName(), "renamed", "from " + rename.oldName());
    }

    /** Whoever followed the majors by an alias goes on doing so. */
    private static TableName nameFor(TableName table, TableName written, Graph before, Graph after) {
        TableName alias = table.unversioned();
        boolean byAlias = !before.has(written) || written.equals(alias);
        return byAlias && after.tableOf(alias).equals(table) ? alias : table;
    }

    private void moveModel(StoredModel model, TableName to) {
        List<AppliedSql> history = edit.registry().sqlOf(model.table());
        edit.remove(model);
        edit.put(new StoredModel(to, model.file(), model.sql(), model.reads(), model.contract(), model.overlay()));
        history.forEach(old -> edit.put(new AppliedSql(to, old.revision(), old.sql(), old.author(), old.appliedAt())));
    }

    private void moveDataset(Rename rename) {
        Registry registry = edit.registry();
        String from = rename.oldName();
        String to = rename.newName();
        registry.contracts().stream()
                .filter(stored -> !ContractReader.isOfAModel(stored.stored().file()) && stored.names(from))
                .forEach(stored -> edit.put(stored.following(rename)));

        edit.removeMajors(major -> major.id().dataset().equals(from));
        registry.majorsOf(from)
                .forEach(major -> edit.put(new Major(
                        new DatasetMajor(to, major.id().major()),
                        major.contractId(),
                        major.version(),
                        major.state(),
                        major.notice(),
                        major.oldSeed())));

        edit.removeAcknowledgements(given -> given.major().dataset().equals(from));
        registry.acknowledgements().stream()
                .filter(given -> given.major().dataset().equals(from))
                .forEach(given -> edit.put(new Acknowledgement(
                        new DatasetMajor(to, given.major().major()), given.consumer(), given.topic())));

        registry.sources().stream()
                .filter(source -> source.datasets().contains(from))
                .forEach(source -> edit.put(new Source(
                        source.name(),
                        source.dataset() == null ? null : to,
                        source.major(),
                        source.schedule(),
                        source.start(),
                        source.place() instanceof Place.Changes changes
                                ? changes.renaming(from, to)
                                : source.place())));
    }
}
