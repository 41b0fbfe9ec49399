package dev.assay.contracts.read;

import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.model.Timetable;
import dev.assay.core.Labelled;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the settings that a model may have from its folder as well as from its contract. */
public record ModelSettings(Section settings) {
    public static final List<String> KEYS = Stream.of(
                    Setting.MATERIALIZED, Setting.SERVE, Setting.ENGINE, Setting.SCHEDULE, Setting.PUBLISH_GROUP)
            .map(Setting::key)
            .toList();

    public Optional<TableSettings.Materialized> materialized() {
        String key = Setting.MATERIALIZED.key();
        return Optional.of(settings.choice(key, TableSettings.DEFAULTS.materialized()))
                .filter(any -> settings.has(key));
    }

    public Optional<Boolean> serve() {
        return settings.flag(Setting.SERVE.key());
    }

    public Optional<TableSettings.EngineName> engine() {
        return settings.parsed(
                Setting.ENGINE.key(),
                "duckdb or spark",
                text -> Labelled.find(TableSettings.EngineName.class, text.strip()));
    }

    public Optional<String> schedule() {
        return settings.parsed(
                Setting.SCHEDULE.key(),
                Timetable.FORMS,
                text -> Timetable.tryParse(text).map(parsed -> text.strip()));
    }

    public Optional<String> publishGroup() {
        return settings.trimmed(Setting.PUBLISH_GROUP.key()).map(name -> name.toLowerCase(Locale.ROOT));
    }
}
