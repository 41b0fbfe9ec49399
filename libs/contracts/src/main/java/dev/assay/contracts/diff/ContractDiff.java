package dev.assay.contracts.diff;

import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.ForeignKey;
import dev.assay.contracts.model.Owner;
import dev.assay.contracts.model.RenamedDatasets;
import dev.assay.contracts.model.SettingValues;
import dev.assay.contracts.model.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What changed between two versions of a contract, and whether the version rose far enough.
 *
 * @param allowed the version rose at least as far as the changes need, or a draft is replaced under its own version
 * @param changes those that need the most come first
 */
public record ContractDiff(
        Version oldVersion,
        Version newVersion,
        Bump requiredBump,
        Bump actualBump,
        boolean allowed,
        Version smallestAllowedVersion,
        List<Change> changes) {

    public static ContractDiff between(Contract earlier, Contract next) {
        Changes changes = new Changes(new ArrayList<>(), null, null);
        RenamedDatasets renamed = RenamedDatasets.between(earlier, next);
        renamed.names().forEach((from, to) -> changes.inside(from).add(ChangeKind.DATASET_RENAMED, "renamed to " + to));
        Contract old = renamed.in(earlier);
        compareFundamentals(old, next, changes);
        ServiceLevelDiff.compare(old.serviceLevels(), next.serviceLevels(), changes);
        for (Dataset dataset : old.datasets()) {
            Changes here = changes.inside(dataset.name());
            next.dataset(dataset.name())
                    .ifPresentOrElse(
                            successor -> compareDataset(dataset, successor, here),
                            () -> here.add(ChangeKind.DATASET_REMOVED, "dataset removed"));
        }
        next.datasets().stream()
                .filter(dataset -> old.dataset(dataset.name()).isEmpty())
                .forEach(dataset -> changes.inside(dataset.name()).add(ChangeKind.DATASET_ADDED, "dataset added"));

        List<Change> found = changes.found().stream()
                .sorted(Comparator.comparing(Change::bump).reversed())
                .toList();
        Bump required = found.isEmpty() ? Bump.NONE : found.get(0).bump();
        Version enough = required.raise(old.version());
        boolean draft = old.status() == Contract.Status.DRAFT;
        boolean allowed = next.version().compareTo(enough) >= 0
                || (draft && next.version().equals(old.version()));
        return new ContractDiff(
                old.version(),
                next.version(),
                required,
                Bump.between(old.version(), next.version()),
                allowed,
                enough,
                found);
    }

    private static void compareFundamentals(Contract old, Contract next, Changes changes) {
        changes.compare(ChangeKind.SETTING_CHANGED, "id", old.id(), next.id());
        changes.compare(ChangeKind.WORDING_CHANGED, "domain", old.domain(), next.domain());
        changes.compare(
                ChangeKind.STATUS_CHANGED,
                "status",
                old.status().label(),
                next.status().label());
        changes.compareWording(old.wording(), next.wording());
        if (!old.terms().equals(next.terms())) {
            changes.add(ChangeKind.WORDING_CHANGED, "terms of use changed");
        }
        changes.compare(
                ChangeKind.CONTACTS_CHANGED,
                "owner",
                old.owner().name(),
                next.owner().name());
        // A webhook's URL is a secret, and a diff ends up in pull requests and notifications.
        if (!channels(old.owner()).equals(channels(next.owner()))) {
            changes.add(ChangeKind.CONTACTS_CHANGED, "channels changed");
        }
        changes.compareSettings(SettingValues.of(old), SettingValues.of(next));
        int notice =
                next.noticePeriod().averageLength().compareTo(old.noticePeriod().averageLength());
        if (notice != 0) {
            changes.compare(
                    notice < 0 ? ChangeKind.NOTICE_SHORTENED : ChangeKind.SETTING_CHANGED,
                    "noticePeriod",
                    old.noticePeriod(),
                    next.noticePeriod());
        }
    }

    private static List<String> channels(Owner owner) {
        return Stream.concat(
                        owner.channels().stream().map(channel -> channel.scope() + " " + channel.url()),
                        owner.namedChannels().stream())
                .sorted()
                .toList();
    }

    private static void compareDataset(Dataset old, Dataset next, Changes changes) {
        boolean sameKey = Set.copyOf(old.key()).equals(Set.copyOf(next.key()));
        changes.compare(sameKey ? ChangeKind.ORDER_CHANGED : ChangeKind.KEY_CHANGED, "key", old.key(), next.key());
        ColumnDiff.compareAll(old.columns(), next.columns(), changes);
        changes.compareSettings(SettingValues.of(old), SettingValues.of(next));
        changes.compareRules(old.rules(), next.rules());
        changes.compareWording(old.wording(), next.wording());
        for (ForeignKey key : Changes.without(old.foreignKeys(), next.foreignKeys())) {
            at(key, changes).add(ChangeKind.ROW_RULE_LOOSENED, "foreign key from " + key + " removed");
        }
        for (ForeignKey key : Changes.without(next.foreignKeys(), old.foreignKeys())) {
            // Like its other rules, a foreign key is part of a new column.
            if (!key.columns().stream().allMatch(changes::isInNewColumn)) {
                at(key, changes).add(ChangeKind.ROW_RULE_TIGHTENED, "foreign key from " + key + " added");
            }
        }
    }

    private static Changes at(ForeignKey key, Changes dataset) {
        return key.columns().size() == 1 ? dataset.inside(key.columns().get(0)) : dataset;
    }
}
