package dev.assay.formats.values;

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

    public boolean isNumeric(int column) {
        return Literals.isNumeric(dataset.columns().get(column).type());
    }
}
