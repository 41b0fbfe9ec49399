package dev.assay.cli;

import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes up a value of one of the API's types, so that the dry run follows them as they change. */
final class Samples {
    private static final Map<Type, Object> PLAIN = Map.of(
            String.class,
            "orders",
            boolean.class,
            false,
            int.class,
            1,
            long.class,
            1_000_000L,
            Long.class,
            1L,
            double.class,
            1.0,
            Instant.class,
            Instant.EPOCH,
            TableName.class,
            TableName.versioned(Layer.SILVER, "orders", 1));

    private Samples() {}

    static Object of(Type type) {
        if (type instanceof ParameterizedType generic) {
            return generic.getRawType() == Map.class ? Map.of() : List.of(of(generic.getActualTypeArguments()[0]));
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isEnum()) {
            Object[] constants = plain.getEnumConstants();
            return Arrays.stream(constants)
                    .filter(constant -> constant.toString().equals("PUBLISHED"))
                    .findFirst()
                    .orElse(constants[0]);
        }
        Object known = PLAIN.get(plain);
        return known != null ? known : record(plain);
    }

    private static Object record(Class<?> type) {
        RecordComponent[] parts = type.getRecordComponents();
        try {
            return type.getConstructor(
                            Arrays.stream(parts).map(RecordComponent::getType).toArray(Class<?>[]::new))
                    .newInstance(Arrays.stream(parts).map(Samples::part).toArray());
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("No sample of " + type, e);
        }
    }

    private static @Nullable Object part(RecordComponent part) {
        boolean optional = part.getAnnotatedType().isAnnotationPresent(Nullable.class);
        return optional && !PLAIN.containsKey(part.getType()) ? null : of(part.getGenericType());
    }
}
