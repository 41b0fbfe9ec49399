package dev.assay.contracts.model;

import java.util.List;

/**
 * A column of a dataset, or a part of a nested one.
 *
 * @param unique declared so, or the whole of the key
 * @param rules about the column as a whole; those that one value can break are in the constraints
 */
public record Column(
        String name,
        ColumnType type,
        boolean required,
        Constraints constraints,
        ColumnInput input,
        boolean unique,
        Privacy privacy,
        List<QualityRule> rules,
        Wording wording) {

    /** A column with no rule but its type. */
    public static Column of(String name, ColumnType type, boolean required) {
        ColumnInput asItComes =
                new ColumnInput(List.of(), List.of(), null, null, null, ColumnInput.OnViolation.QUARANTINE);
        return new Column(
                name, type, required, Constraints.NONE, asItComes, false, Privacy.NONE, List.of(), Wording.NONE);
    }

    public Column asRequired() {
        return new Column(name, type, true, constraints, input, unique, privacy, rules, wording);
    }

    /** This column as a part of the given key. */
    public Column inKey(List<String> key) {
        return key.contains(name)
                ? new Column(name, type, true, constraints, input, unique || key.size() == 1, privacy, rules, wording)
                : this;
    }
}
