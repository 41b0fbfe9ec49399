package dev.assay.contracts.read;

import dev.assay.contracts.document.Findings;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.model.SettingValues;
import dev.assay.core.Finding.Severity;
import java.util.EnumSet;
import java.util.Set;

/** The one list of what a contract may declare and Assay does not enforce. */
final class Enforcement {
    enum Gap {
        FOREIGN_RULE("rules in prose or for other engines are not run"),
        FOREIGN_KEY("only whole columns are checked, against whole columns of one dataset named as in customers.id"),
        SERVICE_LEVEL("of the service levels, only freshness is monitored"),
        UNMEASURABLE("its element is not a date or timestamp column of this contract, so it is not monitored"),
        VALUE_RULE("values are not checked against it"),
        LIFECYCLE("a major is deprecated by publishing the next, and retired when its notice ends"),
        FOREIGN_SETTING("it is not one of Assay's settings");

        private final String reason;

        Gap(String reason) {
            this.reason = reason;
        }
    }

    private static final Set<Setting> IGNORED =
            EnumSet.of(Setting.ON_ERASE, Setting.ALLOW_PII, Setting.PII, Setting.SUBJECT);

    private final Findings findings;
    private final Findings unsafe;

    Enforcement(Findings findings, Findings unsafe) {
        this.findings = findings;
        this.unsafe = unsafe;
    }

    /** What ignoring a setting would do to the data; empty if nothing. */
    private static String harm(Setting setting) {
        return setting == Setting.MASK ? "the values would reach silver unmasked" : "";
    }

    void declared(Gap gap, int line, String what) {
        findings.add(Severity.NOT_ENFORCED, line, what + ": " + gap.reason + ".");
    }

    void declared(SettingValues values, Section settings, String owner) {
        values.chosen().forEach((setting, value) -> {
            int line = settings.line(setting.key());
            String what = setting.key() + " " + value.label() + " on " + owner;
            String harm = harm(setting);
            if (!harm.isEmpty()) {
                findings.add(Severity.NOT_ENFORCED, line, what + ": " + harm + ", so `apply` refuses it.");
                unsafe.error(line, what + " is not supported: " + harm + ". Remove it to apply the contract.");
            } else if (IGNORED.contains(setting)) {
                findings.add(Severity.NOT_ENFORCED, line, what + ": the setting has no effect.");
            }
        });
    }
}
