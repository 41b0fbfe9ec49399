package dev.assay.api.registry;

import dev.assay.api.privacy.PersonalColumn;
import dev.assay.core.TableName;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT whose result is a table, or a view.
 *
 * @param file where the project that applied it keeps it
 * @param inputs the stored tables that the SQL reads, directly or through views
 * @param views those that the SQL or the contract's rules read, each after those that it reads itself
 * @param personal what its columns carry; null if it reads no personal data, or in a list of models
 * @param oldSeeds those upstream that it must not be built from
 */
public record Model(
        TableName table,
        String file,
        String sql,
        List<Input> inputs,
        List<View> views,
        @Nullable OwnContract contract,
        ModelOverlay overlay,
        @Nullable List<PersonalColumn> personal,
        List<OldSeed> oldSeeds) {
    /** A seed whose table has a contract that was meant for the next one. Any later batch is that next one. */
    public record OldSeed(TableName table, long batch) {}

    /** A name in the SQL, and the table that it stands for now: {@code silver.orders}, {@code silver.orders_v1}. */
    public record Input(TableName name, TableName table) {}

    /** @param name as its reader writes it, as are {@code reads} */
    public record View(TableName name, String sql, List<TableName> reads) {}

    /**
     * @param source the file as it was applied; for a service, with the values of its variables
     * @param ruleInputs the stored tables that its SQL rules read, other than the model's own
     */
    public record OwnContract(String id, String version, String file, String source, List<Input> ruleInputs) {}

    /** A model over tables alone, with no contract of its own. */
    public Model(TableName table, String file, String sql, List<Input> inputs) {
        this(table, file, sql, inputs, List.of(), null);
    }

    public Model(
            TableName table,
            String file,
            String sql,
            List<Input> inputs,
            List<View> views,
            @Nullable OwnContract contract) {
        this(table, file, sql, inputs, views, contract, ModelOverlay.NONE, null, List.of());
    }

    public Model withSource(UnaryOperator<String> change) {
        OwnContract own = contract == null
                ? null
                : new OwnContract(
                        contract.id(),
                        contract.version(),
                        contract.file(),
                        change.apply(contract.source()),
                        contract.ruleInputs());
        return new Model(table, file, sql, inputs, views, own, overlay, personal, oldSeeds);
    }

    public Model carrying(List<PersonalColumn> columns) {
        return new Model(table, file, sql, inputs, views, contract, overlay, columns, oldSeeds);
    }

    public Model under(ModelOverlay other) {
        return new Model(table, file, sql, inputs, views, contract, other, personal, oldSeeds);
    }

    /** With those of its gates. */
    public Stream<Input> everyInput() {
        return Stream.concat(inputs.stream(), Stream.ofNullable(contract).flatMap(own -> own.ruleInputs().stream()));
    }
}
