package dev.assay.contracts.diff;

import dev.assay.core.Labelled;

/** Every kind of change to a contract, with the bump that it needs. */
public enum ChangeKind implements Labelled {
    WORDING_CHANGED(Bump.PATCH),
    CONTACTS_CHANGED(Bump.PATCH),
    STATUS_CHANGED(Bump.PATCH),
    ORDER_CHANGED(Bump.PATCH),
    OPTIONAL_COLUMN_ADDED(Bump.PATCH),

    DATASET_ADDED(Bump.MINOR),
    /** By renamedFrom. A major would have a new table, where this keeps the old one. */
    DATASET_RENAMED(Bump.MINOR),
    DEFAULTED_COLUMN_ADDED(Bump.MINOR),
    ENUM_VALUE_ADDED(Bump.MINOR),
    /** A looser bound, or a rule about rows that is gone. */
    ROW_RULE_LOOSENED(Bump.MINOR),
    TYPE_WIDENED(Bump.MINOR),
    TABLE_RULE_CHANGED(Bump.MINOR),
    SERVICE_LEVEL_STRENGTHENED(Bump.MINOR),
    /** Neither value is known to be the stronger. */
    SERVICE_LEVEL_CHANGED(Bump.MINOR),
    SETTING_CHANGED(Bump.MINOR),

    DATASET_REMOVED(Bump.MAJOR),
    COLUMN_REMOVED(Bump.MAJOR),
    COLUMN_RENAMED(Bump.MAJOR),
    REQUIRED_COLUMN_ADDED(Bump.MAJOR),
    REQUIRED_CHANGED(Bump.MAJOR),
    TYPE_CHANGED(Bump.MAJOR),
    ENUM_VALUE_REMOVED(Bump.MAJOR),
    /** A new rule about rows, or one that may reject what it used to pass. */
    ROW_RULE_TIGHTENED(Bump.MAJOR),
    KEY_CHANGED(Bump.MAJOR),
    /** Another loadMode, sequenceBy, deleteWhen or mask; or dates that are read in another way. */
    MEANING_CHANGED(Bump.MAJOR),
    SERVICE_LEVEL_WEAKENED(Bump.MAJOR),
    NOTICE_SHORTENED(Bump.MAJOR);

    private final Bump bump;

    ChangeKind(Bump bump) {
        this.bump = bump;
    }

    public Bump bump() {
        return bump;
    }
}
