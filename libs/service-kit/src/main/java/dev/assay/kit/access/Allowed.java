package dev.assay.kit.access;

import dev.assay.api.access.AccessRole;
import dev.assay.core.Service;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Who may call a route; without this, nobody may. The route itself then holds an analyst to its layers and a producer
 * to its datasets.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Allowed {
    Who value();

    /** Besides these, any service may GET what an engineer may: those routes describe, and give no rows. */
    Service[] services() default {};

    /** Whether a developer may too, who otherwise may what an analyst may. */
    boolean developers() default false;

    /** False for a POST that changes nothing. A GET is logged only if it is refused. */
    boolean audited() default true;

    enum Who {
        EVERYONE,
        ANALYSTS,
        PRODUCERS,
        ENGINEERS,
        ADMINS,
        ONLY_SERVICES;

        boolean includes(AccessRole role) {
            return switch (role) {
                case ANALYST, DEVELOPER -> this == EVERYONE || this == ANALYSTS;
                case PRODUCER -> this == EVERYONE || this == PRODUCERS;
                case ENGINEER -> this != ADMINS && this != ONLY_SERVICES;
                case ADMIN -> this != ONLY_SERVICES;
                case SERVICE -> false;
            };
        }
    }
}
