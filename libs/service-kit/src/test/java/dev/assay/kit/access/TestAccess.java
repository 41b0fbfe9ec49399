package dev.assay.kit.access;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import java.util.List;
import java.util.function.Supplier;

public final class TestAccess {
    private TestAccess() {}

    /** Every request comes from a caller with the role that {@code role} gives at the time. */
    public static Access as(Supplier<AccessRole> role) {
        return new Access(null) {
            @Override
            public Caller caller() {
                return new Caller("tester", role.get(), List.of(), List.of());
            }

            @Override
            public void note(String detail) {}
        };
    }
}
