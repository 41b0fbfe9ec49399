package dev.assay.contracts.read;

import dev.assay.contracts.document.Documents;
import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.ReadSettings;
import dev.assay.contracts.model.Setting;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Picks Assay's settings out of {@code customProperties}, which other tools use too. */
final class CustomProperties {
    /** Those that 0.1.0 took for another tool's. {@code renamedFrom} acts only when a file is applied. */
    private static final List<String> LATER = Stream.of(
                    Setting.ON_MISSING_COLUMN,
                    Setting.ON_ANOMALY,
                    Setting.QUOTE,
                    Setting.ESCAPE,
                    Setting.ENVELOPE,
                    Setting.PUBLISH_GROUP,
                    Setting.SYMBOL,
                    Setting.SOURCE_SCALE,
                    Setting.YEARS_FROM,
                    Setting.PROTOBUF_NUMBER)
            .map(Setting::key)
            .toList();

    private CustomProperties() {}

    static Section settings(Section owner, Setting.Level level, Enforcement enforcement) {
        Section all = owner.with(entries(owner));
        for (String key : all.keys()) {
            Optional<Setting> setting = Setting.named(key);
            if (setting.isEmpty()) {
                checkForeign(all, key, level, enforcement);
            } else if (setting.get().level() != level) {
                all.error(
                        key,
                        key + " is a setting of a " + setting.get().level().label() + ", not of a " + level.label()
                                + ". Move it there.");
            } else if (all.isBlank(key)) {
                all.error(key, key + " has no value. Give it one, in quotes if it starts with #, or remove it.");
            }
        }
        return all;
    }

    /** Another vendor's property is not Assay's, whatever it is called. */
    static Section withoutOtherVendors(Section owner) {
        List<Node> all = owner.items("customProperties");
        List<Node> own = all.stream()
                .filter(item -> !(item instanceof Node.Mapping entry)
                        || !entry.entries().containsKey("property")
                        || new Section(entry, owner.findings())
                                .trimmed("vendor")
                                .map("assay"::equalsIgnoreCase)
                                .orElse(true))
                .toList();
        return own.size() == all.size()
                ? owner
                : owner.with("customProperties", new Node.Sequence(own, owner.line("customProperties")));
    }

    static Section withoutLaterSettings(Section owner) {
        Map<String, Node.Entry> entries = new LinkedHashMap<>(entries(owner));
        return entries.keySet().removeAll(LATER)
                ? owner.with("customProperties", owner.with(entries).mapping())
                : owner;
    }

    private static void checkForeign(Section all, String key, Setting.Level level, Enforcement enforcement) {
        if (Vocabulary.isExtension(key)) {
            return;
        }
        Vocabulary.meant(
                        key,
                        Arrays.stream(Setting.values())
                                .filter(setting -> setting.level() == level)
                                // Common words are close to these two, such as quota and scope.
                                .filter(setting -> (setting != Setting.QUOTE && setting != Setting.ESCAPE)
                                        || (all.written(key).orElse(null) instanceof Node.Scalar value
                                                && ReadSettings.parseMark(value.text())
                                                        .isPresent()))
                                .map(Setting::key)
                                .toList())
                .ifPresentOrElse(
                        known -> all.error(
                                key,
                                key + " is not a setting. Did you mean " + known
                                        + "? If it is for another tool, call it x-" + key + "."),
                        () -> enforcement.declared(Enforcement.Gap.FOREIGN_SETTING, all.line(key), key));
    }

    /** The standard's list of property and value, or a plain mapping. */
    static Map<String, Node.Entry> entries(Section owner) {
        if (owner.node("customProperties").orElse(null) instanceof Node.Mapping plain
                && !plain.entries().containsKey("property")) {
            return plain.entries();
        }
        Map<String, Node.Entry> entries = new LinkedHashMap<>();
        for (Section entry : owner.sections("customProperties")) {
            OdcsKeys.CUSTOM_PROPERTY
                    .check(entry)
                    .required("property", "loadMode")
                    .ifPresent(name -> {
                        Node.Entry value = new Node.Entry(
                                entry.written("value").orElse(new Node.Scalar("", true, entry.line())),
                                entry.line("property"));
                        if (Setting.named(name).isPresent()) {
                            Documents.putOnce(entries, name, value, owner.findings());
                        } else {
                            entries.putIfAbsent(name, value);
                        }
                    });
        }
        return entries;
    }
}
