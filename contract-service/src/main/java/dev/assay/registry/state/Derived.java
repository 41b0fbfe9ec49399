package dev.assay.registry.state;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Something that follows from a state of the registry alone, and so is worked out once for each. Keep it in a constant.
 * All requests share the value, so it must not be changed.
 */
public final class Derived<T> {
    private final Function<Registry, T> derive;

    public Derived(Function<Registry, T> derive) {
        this.derive = derive;
    }

    @SuppressWarnings("unchecked") // Only this puts a value under its own key.
    public T of(Registry registry) {
        return ((Slot<T>) registry.derived.computeIfAbsent(this, any -> new Slot<T>())).get(derive, registry);
    }

    /** Apart from the map, since one value may need another. */
    static final class Slot<T> {
        private @Nullable T value;

        synchronized T get(Function<Registry, T> derive, Registry registry) {
            if (value == null) {
                value = derive.apply(registry);
            }
            return value;
        }
    }
}
