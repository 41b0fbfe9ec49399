package dev.assay.engine.spark.rows;

import dev.assay.contracts.model.PartitionTerm;
import java.math.BigDecimal;
import java.util.function.Function;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.spark.sql.api.java.UDF1;
import org.jspecify.annotations.Nullable;

/**
 * Runs on the cluster: one of Iceberg's own transforms, from a value's text to a partition's key. A date or a timestamp
 * comes as days or microseconds since 1970.
 */
public final class PartitionKey implements UDF1<@Nullable String, @Nullable String> {
    private static final long serialVersionUID = 1;

    private final String transform;
    private final Type source;
    private transient @Nullable Function<Object, ?> bound;

    public PartitionKey(PartitionTerm term, Type source) {
        this.transform = term.transform().label() + (term.transform().hasWidth() ? "[" + term.width() + "]" : "");
        this.source = source;
    }

    @Override
    @SuppressWarnings("unchecked")
    public @Nullable String call(@Nullable String text) {
        if (text == null) {
            return null;
        }
        if (bound == null) {
            bound = (Function<Object, ?>) Transforms.fromString(transform).bind(source);
        }
        Object key = bound.apply(
                switch (source.typeId()) {
                    case STRING -> text;
                    case BOOLEAN -> Boolean.valueOf(text);
                    case INTEGER, DATE -> Integer.valueOf(text);
                    case DECIMAL -> new BigDecimal(text);
                    default -> Long.valueOf(text);
                });
        return key instanceof BigDecimal decimal ? decimal.unscaledValue().toString() : key.toString();
    }
}
