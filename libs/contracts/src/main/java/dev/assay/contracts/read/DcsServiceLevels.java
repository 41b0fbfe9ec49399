package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.ServiceLevel;
import java.util.ArrayList;
import java.util.List;

/** Rewrites {@code servicelevels} as {@code slaProperties}. */
final class DcsServiceLevels {
    private static final Vocabulary LEVELS =
            Vocabulary.of("availability retention latency freshness frequency support backup");

    private final Section levels;
    private final List<Node> properties = new ArrayList<>();

    private DcsServiceLevels(Section levels) {
        this.levels = LEVELS.check(levels);
    }

    static List<Node> asOdcs(Section levels) {
        return new DcsServiceLevels(levels).rewrite();
    }

    private List<Node> rewrite() {
        add(level("availability", "percentage"), "percentage", ServiceLevel.AVAILABILITY);
        add(level("freshness", "threshold timestampField"), "threshold", ServiceLevel.FRESHNESS);
        add(
                level("latency", "threshold sourceTimestampField processedTimestampField"),
                "threshold",
                ServiceLevel.PROCESSING_TIME);

        Section retention = level("retention", "period unlimited timestampField");
        if (retention.isOn("unlimited")) {
            properties.add(property(retention, ServiceLevel.RETENTION)
                    .text("value", ServiceLevel.UNLIMITED, retention.line("unlimited"))
                    .node());
        } else {
            add(retention, "period", ServiceLevel.RETENTION);
        }

        Section frequency = level("frequency", "type interval cron");
        add(frequency, "interval", ServiceLevel.FREQUENCY);
        add(frequency, "cron", "deliverySchedule");

        Section support = level("support", "time responseTime");
        add(support, "time", "supportHours");
        add(support, "responseTime", "responseTime");

        Section backup = level("backup", "interval cron recoveryTime recoveryPoint");
        add(backup, "interval", "backupInterval");
        add(backup, "cron", "backupSchedule");
        add(backup, "recoveryTime", "recoveryTime");
        add(backup, "recoveryPoint", "recoveryPoint");
        return properties;
    }

    private Section level(String name, String keys) {
        return Vocabulary.of("description " + keys).check(levels.section(name));
    }

    private void add(Section level, String key, String name) {
        if (level.has(key)) {
            properties.add(property(level, name).rename(key, "value").node());
        }
    }

    private static Rewrite property(Section level, String name) {
        return new Rewrite(level)
                .text("property", name, level.line())
                .rename("timestampField", "element")
                .rename("sourceTimestampField", "element");
    }
}
