package dev.assay.lakehouse.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import java.util.Optional;

/** Where each column of a dataset, by its index, gets its {@link Convention}: from the contract, or from its batch. */
public record ConventionSource(Dataset dataset) {
    public Optional<Convention> declared(int column) {
        return Optional.ofNullable(dataset.read().decimalSeparator())
                .filter(separator -> isNumeric(column))
                .map(separator -> separator == ',' ? Convention.DECIMAL_COMMA : Convention.DECIMAL_POINT);
    }

    /** Whether a {@link Survey} settles it. */
    public boolean isDetected(int index) {
        Column column = dataset.columns().get(index);
        return isNumeric(index)
                ? declared(index).isEmpty()
                : Literals.isTemporal(column.type())
                        && column.type() != Scalar.TIME
                        && column.input().format() == null;
    }

    /** Why a cell is rejected that another convention would read; empty for a column that has none. */
    public Optional<String> doubtReason(int column) {
        if (!isDetected(column)) {
            return declared(column)
                    .map(convention -> "not written with the decimal "
                            + (convention == Convention.DECIMAL_COMMA ? "comma" : "point") + " of `decimalSeparator`");
        }
        return Optional.of(
                isNumeric(column)
                        ? "its decimal separator is in doubt, or unlike the column's; set `decimalSeparator`"
                        : "the column does not settle whether day or month comes first; give it a `format`");
    }

    public boolean isNumeric(int column) {
        return Literals.isNumeric(dataset.columns().get(column).type());
    }
}
