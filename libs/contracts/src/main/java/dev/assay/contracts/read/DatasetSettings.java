package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.DeliveryCalendar;
import dev.assay.contracts.model.Literals;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.contracts.model.ReadSettings;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.model.TableSettings;
import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and checks the settings of a dataset. */
record DatasetSettings(Section settings, List<Column> columns) {
    LoadSettings load(List<String> key) {
        LoadSettings defaults = LoadSettings.defaults(key);
        LoadSettings.Mode mode = settings.choice(Setting.LOAD_MODE.key(), defaults.mode());
        if (key.isEmpty() && mode != LoadSettings.Mode.APPEND) {
            settings.error(
                    Setting.LOAD_MODE.key(),
                    "loadMode " + mode.label() + " needs a key. Mark its columns with `primaryKey: true`.");
        }
        if (mode == LoadSettings.Mode.APPEND && settings.has(Setting.SEQUENCE_BY.key())) {
            settings.warn(
                    Setting.SEQUENCE_BY.key(),
                    "sequenceBy orders the versions of a key, and this dataset is appended, so every row is kept.");
        }
        for (Setting keyed : List.of(Setting.DELETE_WHEN, Setting.HISTORY)) {
            if (mode == LoadSettings.Mode.APPEND
                    && settings.trimmed(keyed.key())
                            .filter(value -> !value.equalsIgnoreCase("false"))
                            .isPresent()) {
                settings.error(
                        keyed.key(),
                        keyed.key()
                                + " needs a key, and loadMode merge or snapshot. Mark the key's columns with `primaryKey: true`.");
            }
        }
        if (settings.has(Setting.ENVELOPE.key())) {
            checkTakesChanges(key, mode);
        }
        return new LoadSettings(
                mode,
                sequenceBy().orElse(null),
                percent(Setting.MAX_REJECTED_PERCENT).orElse(null),
                settings.choice(Setting.ON_NEW_COLUMN.key(), defaults.onNewColumn()),
                onMissingColumn(defaults.onMissingColumn()),
                settings.choice(Setting.ON_ANOMALY.key(), defaults.onAnomaly()),
                settings.trimmed(Setting.DELETE_WHEN.key()).orElse(null),
                percent(Setting.MAX_REMOVED_PERCENT).orElse(null),
                expectedBy().orElse(null));
    }

    ReadSettings read() {
        Character delimiter = settings.parsed(
                        Setting.DELIMITER.key(), ReadSettings.DELIMITERS, ReadSettings::parseDelimiter)
                .orElse(null);
        return new ReadSettings(
                delimiter,
                mark(Setting.QUOTE, delimiter),
                mark(Setting.ESCAPE, delimiter),
                settings.parsed(Setting.ENCODING.key(), ReadSettings.ENCODINGS, ReadSettings::parseEncoding)
                        .orElse(null),
                nullValues(),
                settings.whole(Setting.HEADER_ROW.key(), 0).orElse(null),
                settings.text(Setting.SHEET.key()).orElse(null),
                settings.word(Setting.DECIMAL_SEPARATOR.key(), List.of(".", ","))
                        .map(mark -> mark.charAt(0))
                        .orElse(null),
                settings.parsed(
                                Setting.ENVELOPE.key(),
                                "debezium",
                                text -> Labelled.find(ReadSettings.Envelope.class, text.strip()))
                        .orElse(null));
    }

    private void checkTakesChanges(List<String> key, LoadSettings.Mode mode) {
        String envelope = Setting.ENVELOPE.key();
        if (key.isEmpty()) {
            settings.error(envelope, "envelope needs a key. Mark the table's primary key with `primaryKey: true`.");
        } else if (mode != LoadSettings.Mode.MERGE) {
            settings.error(
                    envelope,
                    "envelope needs loadMode merge, since change events update and delete rows by their key.");
        }
        if (settings.has(Setting.SEQUENCE_BY.key())) {
            settings.error(
                    envelope,
                    "envelope cannot go with sequenceBy, since a delete has only its key. Leave sequenceBy out: changes"
                            + " apply in the order in which they come.");
        }
    }

    TableSettings table(List<String> key, List<PartitionTerms.Flagged> flagged) {
        TableSettings defaults = TableSettings.DEFAULTS;
        ModelSettings model = new ModelSettings(settings);
        return new TableSettings(
                settings.flag(Setting.HISTORY.key()).orElse(defaults.history()),
                new PartitionTerms(settings, columns, key).read(flagged),
                settings.choice(Setting.ON_ERASE.key(), defaults.onErase()),
                model.materialized().orElse(defaults.materialized()),
                model.serve().orElse(defaults.serve()),
                settings.flag(Setting.ALLOW_PII.key()).orElse(defaults.allowPii()),
                model.publishGroup().orElse(null),
                model.schedule().orElse(null),
                model.engine().orElse(null),
                settings.parsed(
                                Setting.RENAMED_FROM.key(),
                                "the name that it had, such as orders or gold.revenue",
                                text -> Optional.of(text.strip().toLowerCase(Locale.ROOT))
                                        .filter(name -> TableName.isValidName(name)
                                                || TableName.find(name).isPresent()))
                        .orElse(null));
    }

    /** YAML takes an unquoted {@code null} for no value, and here it is the name of a choice. */
    private LoadSettings.OnMissingColumn onMissingColumn(LoadSettings.OnMissingColumn otherwise) {
        String key = Setting.ON_MISSING_COLUMN.key();
        return settings.written(key).filter(Node::isNull).isPresent()
                ? LoadSettings.OnMissingColumn.NULL
                : settings.choice(key, otherwise);
    }

    private Optional<String> expectedBy() {
        return settings.parsed(
                Setting.EXPECTED_BY.key(),
                DeliveryCalendar.FORM,
                text -> DeliveryCalendar.tryParse(text)
                        .map(calendar -> text.strip().replaceAll("\\s+", " ")));
    }

    private Optional<String> sequenceBy() {
        String key = Setting.SEQUENCE_BY.key();
        return settings.trimmed(key)
                .flatMap(name -> Names.column(name, columns, settings, key))
                .map(column -> {
                    ColumnType type = column.type();
                    if (type != ColumnType.Scalar.TEXT && !Literals.isNumeric(type) && !Literals.isTemporal(type)) {
                        settings.error(
                                key,
                                key + " needs a number, a date, a time or text, and " + column.name() + " is of type "
                                        + type.label() + ".");
                    }
                    return column.name();
                });
    }

    /** An unquoted NULL here is the text that the author sees in the files. */
    private List<String> nullValues() {
        String key = Setting.NULL_VALUES.key();
        return settings.written(key).orElse(null) instanceof Node.Scalar only
                ? List.of(only.text())
                : settings.texts(key);
    }

    private Optional<BigDecimal> percent(Setting setting) {
        return settings.parsed(
                setting.key(),
                "a number from 0 to 100",
                text -> Literals.number(text.replaceFirst("\\h*%$", ""))
                        .filter(number -> number.signum() >= 0 && number.compareTo(BigDecimal.valueOf(100)) <= 0));
    }

    private @Nullable Character mark(Setting setting, @Nullable Character delimiter) {
        return settings.parsed(
                        setting.key(),
                        ReadSettings.MARKS + " other than the delimiter",
                        text -> ReadSettings.parseMark(text).filter(mark -> !mark.equals(delimiter)))
                .orElse(null);
    }
}
