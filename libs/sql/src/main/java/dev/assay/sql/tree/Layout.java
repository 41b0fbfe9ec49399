package dev.assay.sql.tree;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a record of the tree lies in DuckDB's JSON. The reader, the writer and the traversal all go by the record's own
 * components, so a field cannot be known to one of them and missed by another.
 */
record Layout(Constructor<?> constructor, List<Slot> slots, List<Fixed> fixed) {
    private static final Map<Class<?>, Layout> KNOWN = new ConcurrentHashMap<>();

    /** The fields that are the same in every such node, each as path=value. The first tells its kind. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag {
        String[] value();
    }

    /** The path of a component, if that is not its name in snake case. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface Field {
        /** For one that DuckDB does not have. */
        String NONE = "";

        String value();
    }

    record Slot(String path, Method accessor) {}

    record Fixed(String path, String value) {}

    static Layout of(Class<?> type) {
        return KNOWN.computeIfAbsent(type, any -> {
            Tag tag = type.getAnnotation(Tag.class);
            return new Layout(
                    type.getDeclaredConstructors()[0],
                    Stream.of(type.getRecordComponents()).map(Layout::slot).toList(),
                    Stream.of(tag == null ? new String[0] : tag.value())
                            .map(pair -> new Fixed(pair.split("=")[0], pair.split("=")[1]))
                            .toList());
        });
    }

    String kind() {
        return fixed.isEmpty() ? "" : fixed.get(0).value();
    }

    List<@Nullable Object> values(Object record) {
        List<@Nullable Object> values = new ArrayList<>();
        try {
            for (Slot slot : slots) {
                values.add(slot.accessor().invoke(record));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return values;
    }

    Object create(List<@Nullable Object> values) {
        try {
            return constructor.newInstance(values.toArray());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Slot slot(RecordComponent component) {
        Field field = component.getAnnotation(Field.class);
        String snakeCase = component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
        return new Slot(field == null ? snakeCase : field.value(), component.getAccessor());
    }
}
